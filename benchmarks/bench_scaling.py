"""How time and memory grow from the largest real file to one with ten times its tableaux."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Row, corpus, process, show

import otlearn as ot

TIMES = 10
JOBS = ("check", "learn --learner rcd", "learn --learner maxent", "learn --learner gla", "report")


def write_copies(path: Path, copies: int) -> None:
    """The harmony file's tableaux, several times over. Each copy multiplies the marks by its number."""
    data = ot.read(corpus("otsoft/*Fin_GLA_PDDPBackup*"))
    counts = {rows[0]: frequency for rows, frequency in data.observations}
    with path.open("w", encoding="utf-8") as file:
        print("input", "candidate", "frequency", *data.constraints, sep="\t", file=file)
        for copy in range(1, copies + 1):
            for row, marks in enumerate((data.violations * copy).astype(int).tolist()):
                name = f"{data.tableau_of[row]} of copy {copy}"
                print(name, data.candidates[row], counts.get(row, 0), *marks, sep="\t", file=file)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.txt"), Path(folder, "large.txt")
        write_copies(small, 1)
        write_copies(large, TIMES)
        for job in JOBS:
            words = [*job.split(), *(["-o", Path(folder, "page.html")] if job == "report" else [])]
            (before, held), (after, holds) = (
                process(sys.executable, "-m", "otlearn", *words, path) for path in (small, large)
            )
            yield Row(
                f"`{job}`, ten times the 8,400 × 74 harmony file",
                f"{after:.1f} s, {holds:.0f} MB",
                f"the file itself: {before:.1f} s, {held:.0f} MB",
                "at most ten times",
                after <= TIMES * before and holds <= TIMES * held,
            )


if __name__ == "__main__":
    show(run())
