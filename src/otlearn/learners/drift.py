"""Whether an online learner's values settle (Keller & Asudeh 2002, section 4.3).

A falling plasticity freezes any learner, so small last steps prove nothing. A copy of the learner therefore goes on
from the final values at a fixed plasticity, over windows that double in length. Values that settle move ever more
slowly, and values that wander move as the square root of time. Drift is a speed that stays up.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from otlearn.core.arrays import Floats
from otlearn.core.data import Data
from otlearn.core.errors import listing
from otlearn.core.progress import progress
from otlearn.learners.causes import PARSING, Cause, bounded_forms, explain_bounding, explain_drift
from otlearn.learners.run import Run

FIRST_WINDOW = 50_000
WINDOWS = 7
"""The probe hears at most `FIRST_WINDOW * 2**WINDOWS` tokens."""

_STEPS_A_DEVIATION = 10
_FAR = 20
"""Ranking values this many noise deviations apart never swap, so a wider gap changes nothing."""
_STEADY = 0.8
"""The least ratio of speeds in two windows at which the speed has stayed up. Where values settle it is about 0.5."""
_CHANGE = 0.03
"""The change in the share of errors that shows the final values not to be where the learner was heading."""
_STUCK = 0.005
"""The share of errors that is too high for a learner that has found a language with no variation."""

Verdict = Literal["settled", "drifting", "cycling", "unfinished", "interrupted", "unchecked"]


@dataclass(frozen=True)
class Drift:
    """Values that move without end."""

    speeds: Mapping[str, float]
    """The constraints that drift, fastest first, in steps a token: above 0 upward, below 0 downward."""
    cause: Cause


class Finding(NamedTuple):
    """The fields of an `OnlineFit` that say how it ended."""

    verdict: Verdict
    notes: tuple[str, ...]
    drift: Drift | None = None
    impossible: tuple[str, ...] = ()


class _Probe(NamedTuple):
    speeds: Floats
    """0 for each constraint whose speed does not stay up."""
    errors_before: float
    errors_after: float


def judge(data: Data, run: Run, update: str, random: np.random.Generator) -> Finding:
    """The verdict on a finished run, which is left as it is."""
    weighted = update == "harmonic"
    speeds, before, after = _probe(run, weighted, random)
    bounded = [] if weighted else bounded_forms(data)
    impossible = tuple(data.form(seen) for seen in bounded)
    # On full structures the harmonic update descends a convex loss, so whatever moves is on its way to a goal.
    can_drift = not weighted or data.has_hidden_structure or bool(data.apriori)
    if speeds.any() and can_drift:
        moving = [column for column in np.argsort(-np.abs(speeds), kind="stable").tolist() if speeds[column]]
        cause, reason = explain_drift(data, update, bounded)
        drift = Drift({data.constraints[column]: float(speeds[column]) for column in moving}, cause)
        return Finding("drifting", (_describe(drift), reason), drift, impossible)
    reasons = (explain_bounding(data, bounded),) if bounded else ()
    if data.has_hidden_structure and not data.has_variation and not bounded and after > _STUCK:
        cycling = (
            f"Not converged: the learner is cycling. Its values go nowhere, and it still errs on {after:.1%} of the "
            "tokens, though each input has one overt form."
        )
        return Finding("cycling", (cycling, PARSING))
    if speeds.any() or abs(before - after) > _CHANGE:
        sign = f"its errors go from {before:.1%} to {after:.1%} of the tokens"
        if speeds.any():
            sign = f"it keeps moving {listing([data.constraints[column] for column in np.flatnonzero(speeds)])}"
        unfinished = f"Not converged: the learner had not finished. When it goes on, {sign}. Give it more --tokens."
        return Finding("unfinished", (unfinished, *reasons), None, impossible)
    settled = "The values have settled: when learning goes on at a fixed plasticity, none keeps moving."
    return Finding("settled", (settled, *reasons), None, impossible)


def _probe(run: Run, weighted: bool, random: np.random.Generator) -> _Probe:
    noise = run.rules.noise
    step = noise / _STEPS_A_DEVIATION
    probe = Run(run.arena, run.rules, run.values if weighted else _close_gaps(run.values, _FAR * noise), random)
    with progress("Checking for drift", None) as advance:

        def window(tokens: int, plasticity: float) -> tuple[Floats, float]:
            start, errors = probe.values.copy(), probe.errors
            probe.hear(tokens, plasticity)
            advance(tokens)
            return probe.values - start, (probe.errors - errors) / tokens

        _, before = window(FIRST_WINDOW // 2, 0.0)
        moved, after = window(FIRST_WINDOW, step)
        for tokens in (FIRST_WINDOW * 2**k for k in range(1, WINDOWS)):
            earlier, (moved, after) = moved, window(tokens, step)
            if DEBUG:
                print(tokens, round(before, 4), round(after, 4), np.round(moved[np.argsort(-abs(moved))[:8]], 1))
    steady = (np.abs(moved) > 2 * noise) & (moved * earlier > 0) & (np.abs(moved) > 2 * _STEADY * np.abs(earlier))
    return _Probe(np.where(steady, moved / step / tokens, 0), before, after)


DEBUG = False


def _close_gaps(values: Floats, widest: float) -> Floats:
    """The same grammar with no needless gaps, so that closing one cannot pass for drift."""
    order = np.argsort(values, kind="stable")
    closed = np.zeros(len(values))
    closed[order[1:]] = np.cumsum(np.minimum(np.diff(values[order]), widest))
    return closed


def _describe(drift: Drift) -> str:
    ways = []
    for way, sign in (("up", 1), ("down", -1)):
        if names := [name for name, speed in drift.speeds.items() if speed * sign > 0]:
            ways.append(f"{listing(names)} {'drifts' if len(names) == 1 else 'drift'} {way}")
    fastest = max(map(abs, drift.speeds.values()))
    return (
        f"Not converged: {', and '.join(ways)} without end, by {'up to ' * (len(drift.speeds) > 1)}{fastest:.2g} "
        "steps a token. Only the falling plasticity makes the values look still."
    )
