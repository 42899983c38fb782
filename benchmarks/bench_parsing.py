"""Parsing takes time in proportion to the length of the form. No peer parses an infinite candidate set."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from harness import Row, seconds, show

import otlearn as ot

L1 = "Onset >> NoCoda >> FillNuc >> Parse >> FillOns"
LENGTHS = (100, 1_000, 10_000)
MOST_GROWTH = 2


def seconds_a_segment(parse: Callable[[], object], length: int) -> float:
    """Short forms are parsed many times over, so that every length is timed over as long a stretch."""
    return seconds(lambda: [parse() for _ in range(LENGTHS[-1] // length)], repeats=3) / LENGTHS[-1]


def run() -> Iterator[Row]:
    system, chance = ot.example("cv"), random.Random(0)
    syllables = "".join(chance.choices(["CV", "V", "CVC", "VC"], k=LENGTHS[-1]))
    forms = {"input": "".join(chance.choices("CV", k=LENGTHS[-1])), "overt": syllables}
    for what, job in (("input", "Production"), ("overt", "Interpretation")):
        each = [seconds_a_segment(partial(ot.parse, system, L1, **{what: forms[what][:n]}), n) for n in LENGTHS]
        yield Row(
            f"{job} in CV theory: 100, 1,000 and 10,000 segments",
            ", ".join(f"{time * 1e6:.0f}" for time in each) + " µs a segment",
            "–",
            f"linear: within {MOST_GROWTH}-fold",
            each[-1] < MOST_GROWTH * min(each),
        )


if __name__ == "__main__":
    show(run())
