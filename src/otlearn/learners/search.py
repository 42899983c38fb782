"""A complete learner for hidden structure, by inconsistency detection (Tesar 2004).

Take a form that the ranking so far gets wrong, and try each of its parses in turn as the winner. A branch ends
when its ranking conditions are inconsistent. We go depth first, the form with the fewest parses first, where the
article keeps all live hypotheses side by side.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from otlearn.core.arrays import bit_sets, members
from otlearn.core.conditions import Condition, apriori_conditions, minimal_subset, stratify
from otlearn.core.data import Data
from otlearn.core.errors import InputError, LimitError, listing
from otlearn.learners.judge import Judge
from otlearn.learners.ranking import RankingFit, rank, with_parses


def search(data: Data, *, budget: int = 100_000) -> RankingFit:
    """A hierarchy whenever one exists, and otherwise a minimal set of forms that conflict.

    `budget` is the most parses to try.
    """
    if budget < 1:
        raise InputError(f"The budget must be at least 1, not {budget}.")
    if not data.has_hidden_structure:
        return rank(data)
    searcher = _Searcher(data, budget)
    fewest_first = sorted(range(len(data.observations)), key=lambda at: len(data.observations[at].rows))
    failure = RankingFit(data=data, grammar=None, converged=False)
    try:
        ranking = searcher.solve(fewest_first)
    except LimitError:
        note = f"The budget of {budget:,} parses ran out, so whether a ranking exists is not known. Raise --budget."
        return replace(failure, notes=(note,))
    if ranking is not None:
        interpreted = with_parses(data, searcher.judge.winning_parses(ranking))
        return replace(rank(interpreted), data=data, interpreted=interpreted)
    conflict = [at for at in fewest_first if at in searcher.involved]
    warnings: tuple[str, ...] = ()
    try:
        conflict = minimal_subset(conflict, lambda some: searcher.solve(some) is None)
    except LimitError:
        warnings = ("The budget ran out before the conflict was cut to a minimal one. Raise --budget.",)
    forms = tuple(data.observations[at] for at in sorted(conflict))
    names = listing([data.form(seen) for seen in forms])
    how = f"every parse of {names} loses to some rival" if len(forms) == 1 else f"no parses of {names} can win together"
    note = f"No ranking works: {how}{', given the a priori rankings' * bool(data.apriori)}."
    return replace(failure, conflicting_forms=forms, notes=(note,), warnings=warnings)


class _Searcher:
    def __init__(self, data: Data, budget: int) -> None:
        self.data, self.budget, self.judge = data, budget, Judge(data)
        self.involved: set[int] = set()
        """The observations that the search branched on. If it fails, these alone are enough to make it fail."""
        self._demands = cache(self._demands_of)

    def solve(self, observations: Sequence[int]) -> list[int] | None:
        """A total ranking that produces some observations, or None if there is none."""
        chosen = np.array(observations, dtype=np.int64)
        branches: list[Iterator[frozenset[Condition]]] = [iter([frozenset(apriori_conditions(self.data))])]
        while branches:
            if (conditions := next(branches[-1], None)) is None:
                branches.pop()
                continue
            self.budget -= 1
            if self.budget < -1:
                raise LimitError
            strata, left = stratify(conditions, len(self.data.constraints))
            if left:
                continue
            ranking = [column for stratum in strata for column in members(stratum)]
            wrong = chosen[~self.judge.produced(ranking)[chosen]]
            if not len(wrong):
                return ranking
            self.involved.add(int(wrong[0]))
            branches.append(map(conditions.union, map(self._demands, self.data.observations[wrong[0]].rows)))
        return None

    def _demands_of(self, row: int) -> frozenset[Condition]:
        """What it takes for a parse to win."""
        own, rivals = self.data.violations[row], self.data.marks(self.data.tableau_of[row])
        pairs = set(zip(bit_sets(own < rivals), bit_sets(own > rivals), strict=True))
        return frozenset(Condition(ws, ls) for ws, ls in pairs if ls)
