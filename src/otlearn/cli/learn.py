"""otlearn learn"""

from typing import Annotated

from cyclopts import Parameter

import otlearn as ot
from otlearn.cli.options import DEFAULTS, LearnerName, Options, Seed
from otlearn.cli.output import PLAIN, Output
from otlearn.cli.source import AS_IS, Reading, Source
from otlearn.grammars.base import DEFAULT_SEED


def run(
    source: Source,
    /,
    *,
    learner: LearnerName = None,
    trace: Annotated[bool, Parameter(help="edcd: show each error and demotion.")] = False,
    save: Annotated[str | None, Parameter(help="Save the grammar in this file.")] = None,
    seed: Seed = DEFAULT_SEED,
    options: Options = DEFAULTS,
    reading: Reading = AS_IS,
    output: Output = PLAIN,
) -> int:
    """Find the grammar, or the reason why there is none."""
    data = reading.load(source)
    fit = ot.learn(data, learner, seed=seed, **options.given(data), **({"trace": True} if trace else {}))
    output.show(fit)
    if save is not None and fit.grammar is not None:
        ot.write_grammar(fit.grammar, save)
    return 0 if fit.succeeded else 1
