"""Prints the table of success on the 124 stress languages that docs/simulate.md holds.

It takes about an hour on two cores. Name some learners to run only those.
"""

import sys
from collections.abc import Iterator
from typing import Any

import otlearn as ot

PARSERS = ("rip", "rrip", "eip")
GRADUAL = ("gla", "noisy-hg")
ONLINE_RUNS = 3
LONG = {"tokens": 1_000_000, "plasticity": 0.1, "stages": 1}

SETTINGS: list[tuple[str, dict[str, Any]]] = [
    ("search", {}),
    *(("edcd", {"parser": parser, "tokens": 1_000}) for parser in PARSERS),
    *(("gla", {"parser": parser, "tokens": 100_000}) for parser in PARSERS),
    ("noisy-hg", {"parser": "rip", "tokens": 100_000}),
    *(("noisy-hg", {"parser": parser, "tokens": 100_000, "initial": 10}) for parser in PARSERS),
    ("gla", {"parser": "rip", **LONG}),
    ("noisy-hg", {"parser": "rip", **LONG, "initial": 10}),
    *(("maxent", {"sigma": sigma, "restarts": restarts}) for sigma in (100, 300) for restarts in (0, 10)),
    *(("stochastic-ot", {"sigma": 100, "restarts": restarts}) for restarts in (0, 10)),
    ("trigger", {"tokens": 1_000}),
    ("genetic", {"budget": 500}),
]


def rows(learners: list[str]) -> Iterator[list[str]]:
    stress = ot.example("stress")
    for learner, options in SETTINGS:
        if learners and learner not in learners:
            continue
        runs = ONLINE_RUNS if 0 < options.get("tokens", 0) < LONG["tokens"] else 1
        cells = [f"`{learner}`", " ".join(f"`--{name} {value}`" for name, value in options.items()).replace("` `", " ")]
        for zero_noise in (False, True) if learner in GRADUAL else (False,):
            (found,) = ot.simulate(stress, learner, runs=runs, zero_noise=zero_noise, **options).learners
            cells.append(f"{found.rate:.1%}" + (f" ({found.successes})" if runs == 1 else ""))
        yield [*cells, ""][:4]


if __name__ == "__main__":
    print("| Learner | Options | Success (languages) | With `--zero-noise` |\n|---|---|---|---|")
    for row in rows(sys.argv[1:]):
        print(f"| {' | '.join(row)} |", flush=True)
