"""Prints the table of success on the 124 stress languages that docs/simulate.md holds.

It takes about a quarter of an hour on one core. Name some learners to run only those.
"""

import sys
from collections.abc import Iterator
from typing import Any

import otlearn as ot

PARSERS = ("rip", "rrip", "eip")

SETTINGS: list[tuple[str, dict[str, Any]]] = [
    ("search", {}),
    *(("edcd", {"parser": parser, "tokens": 1_000}) for parser in PARSERS),
    *((learner, {"parser": parser, "tokens": 100_000}) for learner in ("gla", "noisy-hg") for parser in PARSERS),
    ("trigger", {"tokens": 1_000}),
    ("genetic", {"budget": 500}),
    *(("maxent", {"sigma": sigma, "restarts": restarts}) for sigma in (10, 100, 300) for restarts in (0, 10)),
    *(("stochastic-ot", {"sigma": 100, "restarts": restarts}) for restarts in (0, 10)),
]


def rows(learners: list[str]) -> Iterator[list[str]]:
    stress = ot.example("stress")
    for learner, options in SETTINGS:
        if learners and learner not in learners:
            continue
        cells = [f"`{learner}`", ", ".join(f"{name} {value}" for name, value in options.items())]
        for zero_noise in (False, True) if learner in ("gla", "noisy-hg") else (False,):
            result = ot.simulate(stress, learner, zero_noise=zero_noise, **options)
            (found,) = result.learners
            low, high = (round(100 * end) for end in found.interval)
            cells.append(f"{found.successes}, {found.rate:.1%} ({low}–{high})")
        yield [*cells, ""][:4]


if __name__ == "__main__":
    print("| Learner | Options | Learned, of 124 (95% interval) | With `--zero-noise` |\n|---|---|---|---|")
    for row in rows(sys.argv[1:]):
        print(f"| {' | '.join(row)} |", flush=True)
