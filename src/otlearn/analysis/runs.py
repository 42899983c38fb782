"""One run of an experiment: one learner hears one language, and its grammar is judged."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from otlearn.analysis.entrants import Entrant, probabilities
from otlearn.analysis.targets import Target
from otlearn.core.data import Data, Observation
from otlearn.grammars.base import NumericGrammar
from otlearn.grammars.hierarchy import Hierarchy
from otlearn.grammars.noisy_hg import NoisyHG
from otlearn.grammars.weighted import HarmonicGrammar
from otlearn.systems.forms import at

LIKELY = 0.9
"""A probabilistic grammar has learned a form when it gives it more than this."""
NOISY_TOKENS = 100
"""With noise in the data, each form stands for a sample of this many tokens."""
_CERTAIN = 1 - 1e-9


class Run(NamedTuple):
    """One row of an experiment's results. The last three are None for a learner that does not count them."""

    learner: str
    language: str
    run: int
    seed: int
    success: bool
    accuracy: float
    """The share of the language's inputs that came out right."""
    updates: int | None
    tokens: int | None
    last_error: int | None


def run_seed(seed: int, language: str, run: int) -> int:
    """A run's own seed. Every learner gets the same, and so hears the same noise."""
    return int.from_bytes(hashlib.sha256(json.dumps([int(seed), language, run]).encode()).digest()[:6])


@dataclass(frozen=True, eq=False)
class Experiment:
    """What all runs share."""

    data: Data
    seed: int
    zero_noise: bool
    data_noise: float
    forms: list[list[tuple[int, ...]]]
    """Where there is noise, the forms of each tableau that it can bring."""

    def __call__(self, task: tuple[Entrant, Target, int]) -> Run:
        entrant, target, run = task
        seed = run_seed(self.seed, target.name, run)
        heard = self._corrupted(target.observations, seed) if self.data_noise else target.observations
        with at(f"{entrant.label}, on language {target.name}"):
            result, grammar, _ = entrant.learn(replace(self.data, observations=heard), seed)
            accuracy = 0.0 if grammar is None else self._accuracy(grammar, target, seed)
        counts = (getattr(result, name, None) for name in ("updates", "tokens", "last_error"))
        updates, tokens, last_error = (int(n) if isinstance(n, int | np.integer) else None for n in counts)
        return Run(entrant.label, target.name, run, seed, accuracy == 1, accuracy, updates, tokens, last_error)

    def _corrupted(self, observations: tuple[Observation, ...], seed: int) -> tuple[Observation, ...]:
        """Each token may be heard as any other form of its input. The sum of the frequencies stays as it was."""
        random = np.random.default_rng([seed, 1])
        totals: dict[tuple[int, ...], float] = {}
        for rows, frequency in observations:
            others = [form for form in self.forms[self.data.tableau_of[rows[0]]] if rows[0] not in form]
            slips = random.binomial(NOISY_TOKENS, self.data_noise) if others else 0
            wrong = Counter(others[pick] for pick in random.choice(len(others), slips))
            for form, tokens in {rows: NOISY_TOKENS - slips, **wrong}.items():
                totals[form] = totals.get(form, 0.0) + frequency * tokens / NOISY_TOKENS
        return tuple(Observation(*item) for item in totals.items() if item[1])

    def _accuracy(self, grammar: Any, target: Target, seed: int) -> float:
        data = self.data
        if self.zero_noise and isinstance(grammar, NumericGrammar):
            grammar = _without_noise(grammar)
        chances, _ = probabilities(grammar, data, seed)
        needed = _CERTAIN if isinstance(grammar, Hierarchy | HarmonicGrammar) or self.zero_noise else LIKELY
        if self.zero_noise:
            chances = (chances == np.maximum.reduceat(chances, data.offsets[:-1])[data.tableau_of]).astype(float)
            chances /= np.add.reduceat(chances, data.offsets[:-1])[data.tableau_of]
        # Attested forms that have the same violations cannot but share their input's probability.
        rows = np.unique(np.concatenate([seen.rows for seen in target.observations]))
        _, input_of = np.unique(data.tableau_of[rows], return_inverse=True)
        return float(np.mean(np.bincount(input_of, chances[rows]) > needed))


def _without_noise(grammar: NumericGrammar) -> Hierarchy | HarmonicGrammar:
    if isinstance(grammar, NoisyHG) and not grammar.negative_weights:
        return HarmonicGrammar({name: max(weight, 0) for name, weight in grammar.values.items()})
    if grammar.weighted:
        return HarmonicGrammar(grammar.values)
    value = grammar.values.__getitem__
    return Hierarchy(tuple(names) for _, names in groupby(sorted(grammar.values, key=value, reverse=True), value))
