"""What the learners that maximize a likelihood share."""

from collections.abc import Mapping
from dataclasses import dataclass

from otlearn.core.arrays import Floats
from otlearn.core.data import Observation
from otlearn.grammars.base import Grammar
from otlearn.learners.fit import Fit


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LikelihoodFit(Fit):
    """The grammar under which the data is most probable."""

    grammar: Grammar
    log_likelihood: float | None
    """The natural log, without the prior. None where an attested form is impossible."""
    probabilities: Floats
    """For each row of the data."""
    parameters: int
    """How many free parameters the grammar has, as AIC and the likelihood-ratio test count them."""
    standard_errors: Mapping[str, float | None] | None = None
    """By constraint, with None for a value that has none. None where the data gives no sample size."""
    impossible: tuple[Observation, ...] = ()
    """The observations that no grammar of this kind can produce. The fit went on without them."""

    @property
    def succeeded(self) -> bool:
        return self.converged and not self.impossible
