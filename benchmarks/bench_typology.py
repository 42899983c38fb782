"""Factorial typology, and the learners hg and partial-order on the largest file."""

import sys
from collections.abc import Iterator

from harness import Row, corpus, process, seconds, show

import otlearn as ot

OTLEARN = sys.executable, "-m", "otlearn"


def run() -> Iterator[Row]:
    path, harmony = corpus("stress/metrics.OTGrammar"), corpus("otsoft/kvesik*")
    stress = ot.read(path)
    for tableaux, target in ((28, 0.3), (62, 3)):
        data = stress.select(range(tableaux))
        took = seconds(lambda data=data: ot.typology(data), repeats=3)
        job = f"Typology of {tableaux} stress tableaux: {len(ot.typology(data).languages):,} languages, with counts"
        yield Row(job, f"{took:.2f} s", "–", f"under {target} s", took < target)

    took, megabytes = process(*OTLEARN, "typology", path)
    ours = f"{took:.1f} s, {megabytes:.0f} MB"
    yield Row("The same 62, as a whole command", ours, "–", "under 3 s and 1 GB", took < 3 and megabytes < 1024)

    for learner in ("hg", "partial-order"):
        command = *OTLEARN, "learn", harmony, "--learner", learner
        process(*command)
        took, megabytes = process(*command)
        ours, met = f"{took:.1f} s, {megabytes:.0f} MB", took < 120 and megabytes < 2048
        yield Row(f"`{learner}`, 8,400 × 74 harmony file, whole command", ours, "–", "under 120 s and 2 GB", met)


if __name__ == "__main__":
    show(run())
