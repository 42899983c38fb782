"""A small job as a whole process, and the search over hidden structure."""

import csv
import sys
from pathlib import Path

from harness import Row, corpus, process, seconds, show

import otlearn as ot


def run():
    program = Path(sys.executable).with_name("otlearn")
    file = corpus("otsoft/*IlokanoHiatus*")
    times = [(process(program, "learn", file)[0], process(sys.executable, "-c", "import numpy")[0]) for _ in range(15)]
    ours, peer = map(min, zip(*times, strict=True))
    yield Row(
        "`otlearn learn` on Ilokano hiatus, whole process",
        f"{ours:.3f} s ({ours / peer:.1f} times)",
        f"`import numpy`: {peer:.3f} s",
        "at most 3 times",
        ours <= 3 * peer,
    )

    languages = {}
    with corpus("stress/languages.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            languages.setdefault(row["language"], []).append((row["input"], row["overt"]))
    stress = ot.example("stress")
    tableaux = [stress.tableaux(forms) for forms in languages.values()]
    learned = sum(ot.learn(data, "search").converged for data in tableaux)
    took = seconds(lambda: [ot.learn(data, "search") for data in tableaux])
    yield Row(
        "`search` on the 124 stress languages",
        f"{took:.2f} s, {learned} learned",
        "–",
        "under 1 s",
        took < 1 and learned == 124,
    )


if __name__ == "__main__":
    show(run())
