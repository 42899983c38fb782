"""Noisy Harmonic Grammar (Boersma & Pater 2016).

Each evaluation adds Gaussian noise to every weight, and the candidate of least cost wins. Unless negative weights
are allowed, a noisy weight below 0 counts as 0. Between two violation profiles the difference in cost is Gaussian
as long as no weight is near 0, and their probabilities are exact. Other tableaux are sampled.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from otlearn.core.arrays import Floats
from otlearn.core.data import Data
from otlearn.core.errors import InputError, listing
from otlearn.grammars.base import NumericGrammar, Prediction, generator
from otlearn.grammars.stochastic import DEFAULT_NOISE, SAMPLES, check_noise

_NEVER = 7.0
"""In noise deviations. What takes more has a chance below 1e-10, and is left out of the reckoning."""
_CELLS_AT_ONCE = 200_000
_ROUNDING = 1e-12


@dataclass(frozen=True, repr=False)
class NoisyHG(NumericGrammar):
    """A weight for each constraint, and the standard deviation of the noise on each."""

    model: ClassVar[str] = "noisy-hg"
    weighted: ClassVar[bool] = True
    noise: float = DEFAULT_NOISE
    negative_weights: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "noise", check_noise(self.noise))
        if not isinstance(self.negative_weights, bool):
            raise InputError(f"negative_weights must be true or false, not {self.negative_weights}.")

    def _predict(self, data: Data, seed: int) -> Prediction:
        weights = self.vector(data.names) / self.noise
        clipped = (weights < _NEVER) & (not self.negative_weights)
        chances, errors = np.zeros(len(data.candidates)), np.zeros(len(data.candidates))
        sampler, sampled = _Sampler(weights, self.negative_weights, seed), []
        for tableau, name in enumerate(data.inputs):
            marks = data.marks(tableau) + 0.0
            rivals = _rivals(marks, weights, clipped)
            profiles, profile_of, sizes = np.unique(marks[rivals], axis=0, return_inverse=True, return_counts=True)
            rows, gap = data.offsets[tableau] + rivals, profiles[-1] - profiles[0]
            if len(profiles) == 1:
                chances[rows] = 1 / len(rows)
            elif len(profiles) == 2 and not gap[clipped].any():
                lead = gap @ weights / math.hypot(*gap) / math.sqrt(2)
                chances[rows] = (np.array([math.erfc(-lead), math.erfc(lead)]) / 2 / sizes)[profile_of]
            else:
                chances[rows] = sampler.shares(marks[rivals])
                # Two wins and two losses are added, so that a form that was never drawn does not seem certain.
                padded = (chances[rows] * SAMPLES + 2) / (SAMPLES + 4)
                errors[rows] = np.sqrt(padded * (1 - padded) / SAMPLES)
                sampled.append(name)
        if not sampled:
            return Prediction(self, data, chances)
        warning = (
            f"The probabilities for {listing(sampled, most=3)} come from {SAMPLES:,} sampled evaluations, with "
            f"standard errors up to {errors.max():.2g}. A form that was never drawn has 0, and may still be possible."
        )
        return Prediction(self, data, chances, errors, (warning,))


def _rivals(marks: Floats, weights: Floats, clipped: Floats) -> Floats:
    """The rows that have a chance against the best one; in a tableau of two, both."""
    if len(marks) <= 2:
        return np.arange(len(marks))
    means = np.where(clipped, np.maximum(weights, 0), weights)
    gaps = marks - marks[(marks @ means).argmin()]
    # Clipping moves no two weights further apart, so noise of length r changes a gap by no more than it did before;
    # it raises a mean by less than 0.4.
    lead = gaps @ means + 0.4 * np.minimum(gaps[:, clipped], 0).sum(axis=1)
    return np.flatnonzero(lead <= _NEVER * np.linalg.norm(gaps, axis=1))


class _Sampler:
    """Evaluates tableaux under the same noisy weights, each drawn when it is first needed."""

    def __init__(self, weights: Floats, negative_weights: bool, seed: int) -> None:
        self.weights, self.floor, self.seed = weights, -np.inf if negative_weights else 0.0, seed
        self.drawn: dict[int, Floats] = {}

    def _noisy(self, column: int) -> Floats:
        if column not in self.drawn:
            noise = generator(self.seed).spawn(column + 1)[column].standard_normal(SAMPLES)
            self.drawn[column] = np.maximum(self.weights[column] + noise, self.floor)
        return self.drawn[column]

    def shares(self, marks: Floats) -> Floats:
        """Each row's share of the wins. Rows that tie share one."""
        active = np.flatnonzero((marks != marks[0]).any(axis=0))
        marks, noisy = (marks - marks[0])[:, active], [self._noisy(column) for column in active.tolist()]
        wins, at_once = np.zeros(len(marks)), max(1, _CELLS_AT_ONCE // max(marks.shape))
        slack = _ROUNDING * (np.abs(marks) @ (np.abs(self.weights[active]) + 1)).max()
        for start in range(0, SAMPLES, at_once):
            costs = marks @ np.array([draws[start : start + at_once] for draws in noisy])
            winners = costs <= costs.min(axis=0) + slack
            wins += winners @ (1 / winners.sum(axis=0))
        return wins / SAMPLES
