"""The options that commands share, above all the learners'."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from otlearn.core.names import HasNames
from otlearn.learners.registry import LEARNERS

NAMES = Parameter(allow_leading_hyphen=True)
"""For a value made of the user's own names, which may begin with a hyphen, as the suffix -en does."""
LearnerName = Annotated[str | None, Parameter(help=f"One of {', '.join(LEARNERS)}. By default the data decides.")]
Seed = Annotated[int, Parameter(help="The seed of everything random.")]
Jobs = Annotated[int | None, Parameter(help="How many cores to use. By default all, once the job proves long.")]


def parts(text: str) -> list[str]:
    """The items of a list such as `a, b`."""
    return [part.strip() for part in text.split(",") if part.strip()]


@Parameter(name="*", group="Learner options")
@dataclass(frozen=True, kw_only=True)
class Options:
    initial: Annotated[
        str | None,
        NAMES,
        Parameter(
            help="edcd, gla, noisy-hg: where to start. equal, random, markedness (over faithfulness), or a "
            'ranking for edcd, and for the others one number or values such as "A=102,B=100".'
        ),
    ] = None
    ties: Annotated[
        str | None,
        Parameter(help="edcd: refine (right under every refinement; the default) or pool (the article's own)."),
    ] = None
    reparse: Annotated[
        bool | None, Parameter(help="edcd: keep learning from each winner until it is optimal (footnote 9).")
    ] = None
    parser: Annotated[
        str | None, Parameter(help="edcd, gla, noisy-hg: how overt forms are interpreted: rip, rrip or eip.")
    ] = None
    rule: Annotated[str | None, Parameter(help="gla: symmetric (the default), minimal, weighted or calibrated.")] = None
    tokens: Annotated[int | None, Parameter(help="Online learners: tokens in all, over every stage.")] = None
    plasticity: Annotated[float | None, Parameter(help="gla, noisy-hg: the first stage's step (1).")] = None
    plasticity_factor: Annotated[
        float | None, Parameter(help="gla, noisy-hg: what each stage multiplies the step by (0.1).")
    ] = None
    plasticity_noise: Annotated[
        float | None, Parameter(help="gla, noisy-hg: the relative spread of each step (0.1).")
    ] = None
    stages: Annotated[int | None, Parameter(help="gla, noisy-hg: how many plasticities (4).")] = None
    noise: Annotated[float | None, Parameter(help="gla, noisy-hg, stochastic-ot: the evaluation noise (2).")] = None
    sigma: Annotated[
        float | None,
        Parameter(
            help="stochastic-ot, maxent: the prior's standard deviation (10; 300 for proportions; inf for none)."
        ),
    ] = None
    priors: Annotated[str | None, Parameter(help="maxent: a file with rows of name, mean and width.")] = None
    prior_convention: Annotated[
        str | None, Parameter(help="How --priors is read: maxent.ot (the default) or grammar-tool.")
    ] = None
    negative_weights: Annotated[
        bool | None,
        Parameter(help="maxent, linear-ot: allow weights below 0. noisy-hg: do not clip noisy weights at 0."),
    ] = None
    restarts: Annotated[int | None, Parameter(help="stochastic-ot, maxent, partial-order: further random starts.")] = (
        None
    )
    greedy: Annotated[
        bool | None,
        Parameter(
            help="trigger: keep a reranking only if it helps (the default), or always.",
            negative="--no-greedy",
        ),
    ] = None
    population: Annotated[int | None, Parameter(help="genetic: rankings in each generation (50).")] = None
    budget: Annotated[int | None, Parameter(help="search, genetic, partial-order: the most hypotheses to try.")] = None

    def given(self, source: HasNames) -> dict[str, Any]:
        """The options that were given, as `learn` takes them."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        if "priors" in given:
            from otlearn.formats.priors import read_priors

            given["priors"] = read_priors(
                given["priors"], source, convention=given.pop("prior_convention", "maxent.ot")
            )
        return given


DEFAULTS = Options()
