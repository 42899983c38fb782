"""Information criteria and the likelihood-ratio test, for fits that maximize a likelihood."""

import math
from typing import NamedTuple

BATCH_LEARNERS = ("maxent", "stochastic-ot")


class LikelihoodRatio(NamedTuple):
    """A test of whether some constraints improve a learner's fit to all the data."""

    learner: str
    without: tuple[str, ...]
    statistic: float
    """Twice the log likelihood that they add."""
    degrees_of_freedom: int
    p_value: float


def criteria(log_likelihood: float, parameters: int, tokens: float) -> tuple[float, float]:
    """AIC and BIC."""
    return 2 * parameters - 2 * log_likelihood, parameters * math.log(tokens) - 2 * log_likelihood


def likelihood_ratio(learner: str, without: tuple[str, ...], whole: float, reduced: float) -> LikelihoodRatio:
    """Set the two log likelihoods against χ². A prior can favour the smaller model, which is then no worse."""
    from scipy.special import chdtrc

    statistic = max(0.0, 2 * (whole - reduced))
    return LikelihoodRatio(learner, without, statistic, len(without), float(chdtrc(len(without), statistic)))
