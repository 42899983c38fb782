"""Biased Constraint Demotion (Prince & Tesar 2004): faithfulness is ranked only to free markedness.

Where several smallest sets of faithfulness constraints free equally many, we take the first in the file's order.
"""

from dataclasses import replace
from itertools import combinations

from otlearn.core.arrays import bit_set, members
from otlearn.core.conditions import Condition, active_constraints, free_constraints, unexplained
from otlearn.core.data import Data
from otlearn.core.errors import LimitError
from otlearn.learners.fit import faithfulness_bits
from otlearn.learners.ranking import RankingFit, rank

MAX_SETS = 200_000


def bcd(data: Data) -> RankingFit:
    """A restrictive hierarchy, or a minimal conflict."""
    faithfulness = faithfulness_bits(data, "bcd")

    def next_stratum(free: int, unranked: int, left: list[Condition]) -> int:
        if free & ~faithfulness:
            return free & ~faithfulness
        active = active_constraints(left, free)
        markedness = unranked & ~faithfulness
        sets = _smallest_freeing_sets(active, markedness, left)
        return max(sets, key=lambda ranked: _freed(ranked, markedness, left), default=active or free)

    return replace(rank(data, next_stratum), settings={"faithfulness": data.faithfulness})


def _smallest_freeing_sets(active: int, markedness: int, left: list[Condition]) -> list[int]:
    """The smallest sets of active constraints whose ranking frees some markedness constraint."""
    obstacles = [{c.ws & active for c in left if c.ls >> column & 1} for column in members(markedness)]
    obstacles = [needs for needs in obstacles if 0 not in needs]
    useful = sorted({column for needs in obstacles for ws in needs for column in members(ws)})
    tried = 0
    for size in range(1, len(useful) + 1):
        found = []
        for ranked in map(bit_set, combinations(useful, size)):
            tried += 1
            if tried > MAX_SETS:
                raise LimitError(f"bcd tried its limit of {MAX_SETS:,} sets of faithfulness constraints. Use lfcd.")
            if any(all(ws & ranked for ws in needs) for needs in obstacles):
                found.append(ranked)
        if found:
            return found
    return []


def _freed(ranked: int, markedness: int, left: list[Condition]) -> int:
    """How many markedness constraints can follow some ranked ones before more faithfulness is needed."""
    freed = 0
    while ranked:
        left = unexplained(left, ranked)
        ranked = free_constraints(left, markedness & ~freed)
        freed |= ranked
    return freed.bit_count()
