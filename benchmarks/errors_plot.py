"""Draws docs/errors.svg: errors before success against the number of constraints (Tesar & Smolensky 1998, 4.5).

There is a tableau for each pair of constraints, so a language fixes its whole ranking. The targets are random
rankings. A run that gives up counts as more errors than any success, and a median that it decides is not drawn.
"""

import math
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

import otlearn as ot
from otlearn.core.data import Data

SIZES = range(3, 13)
LANGUAGES = 21
LEARNERS = {
    "genetic": "genetic",
    "trigger, always moving": partial(ot.learn, learner="trigger", greedy=False),
    "trigger, greedy": "trigger",
    "edcd": partial(ot.learn, learner="edcd", tokens=10_000),
}


def duels(size: int) -> Data:
    """For each pair of constraints, an input with two candidates that violate one each."""
    pairs = list(combinations(range(size), 2))
    names = tuple(f"*C{column}" for pair in pairs for column in pair)
    return Data(
        constraints=tuple(f"C{column}" for column in range(size)),
        inputs=tuple(f"C{one} or C{other}" for one, other in pairs),
        offsets=np.arange(0, len(names) + 1, 2),
        candidates=names,
        overt=names,
        violations=np.eye(size)[np.ravel(pairs)],
    )


def median_errors(learner: object) -> dict[int, float]:
    """By number of constraints, up to the first at which most runs give up."""
    medians = {}
    for size in SIZES:
        rows = ot.simulate(duels(size), [learner], languages=LANGUAGES).rows
        if (errors := median(row.updates if row.success else math.inf for row in rows)) == math.inf:
            break
        medians[size] = errors
    return medians


if __name__ == "__main__":
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for (label, learner), marker in zip(LEARNERS.items(), "s^vo", strict=True):
        print(label, found := median_errors(learner))
        axes.plot(list(found), list(found.values()), marker=marker, label=label)
    axes.plot(SIZES, [size * (size - 1) / 2 for size in SIZES], "k--", label="edcd's bound, N(N − 1)/2")
    axes.set(xlabel="Constraints, N", ylabel="Errors before success (median)", yscale="log", xticks=SIZES)
    figure.legend(frameon=False, loc="outside upper center", ncols=3)
    with rc_context({"svg.hashsalt": "otlearn", "svg.fonttype": "none"}):
        figure.savefig(Path(__file__).parent.parent / "docs" / "errors.svg", metadata={"Date": None, "Creator": None})
