"""Parsing takes time in proportion to the length of the form. No peer parses an infinite candidate set."""

import random
from collections.abc import Iterator
from functools import partial

from harness import Row, seconds, show

import otlearn as ot

L1 = "Onset >> NoCoda >> FillNuc >> Parse >> FillOns"
LENGTHS = (100, 1_000, 10_000)
MOST_GROWTH = 2


def run() -> Iterator[Row]:
    system, chance = ot.example("cv"), random.Random(0)
    syllables = "".join(chance.choices(["CV", "V", "CVC", "VC"], k=LENGTHS[-1]))
    forms = {"input": "".join(chance.choices("CV", k=LENGTHS[-1])), "overt": syllables}
    for what, job in (("input", "Production"), ("overt", "Interpretation")):
        times = [seconds(partial(ot.parse, system, L1, **{what: forms[what][:n]}), repeats=3) for n in LENGTHS]
        each = [time / length for time, length in zip(times, LENGTHS, strict=True)]
        yield Row(
            f"{job} in CV theory: 100, 1,000 and 10,000 segments",
            ", ".join(f"{time:.2g}" for time in times) + " s",
            "–",
            f"linear: time a segment grows less than {MOST_GROWTH}-fold",
            each[-1] < MOST_GROWTH * min(each),
        )


if __name__ == "__main__":
    show(run())
