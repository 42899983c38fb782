"""The metrical stress system of Tesar & Smolensky (2000).

An input is a string of light and heavy syllables, `L H L`. A candidate groups some of them into feet of one or
two syllables, at least one foot in all. Each foot has a stressed head, and one has main stress: `(L1 H) (L2)`.
Feet are not heard, so that candidate's overt form is `L1 H L2`.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from otlearn.core.errors import InputError, LimitError
from otlearn.grammars.hierarchy import Hierarchy
from otlearn.systems.system import System

MAX_SYLLABLES = 10


class Foot(NamedTuple):
    first: int
    last: int
    head: int


class Word(NamedTuple):
    weights: str
    feet: tuple[Foot, ...]
    main: Foot

    def syllables(self) -> list[str]:
        written = list(self.weights)
        for foot in self.feet:
            written[foot.head] += "1" if foot == self.main else "2"
        return written

    def __str__(self) -> str:
        written = self.syllables()
        for foot in self.feet:
            written[foot.first] = "(" + written[foot.first]
            written[foot.last] += ")"
        return " ".join(written)

    def after(self, foot: Foot) -> int:
        """How many syllables follow a foot."""
        return len(self.weights) - 1 - foot.last


CONSTRAINTS: dict[str, Callable[[str, Word], float]] = {
    "WSP": lambda _, word: word.weights.count("H") - sum(word.weights[foot.head] == "H" for foot in word.feet),
    "FtNonfinal": lambda _, word: sum(foot.head == foot.last for foot in word.feet),
    "Iambic": lambda _, word: sum(foot.head != foot.last for foot in word.feet),
    "Parse": lambda _, word: len(word.weights) - sum(foot.last - foot.first + 1 for foot in word.feet),
    "FootBin": lambda _, word: sum(word.weights[foot.first : foot.last + 1] == "L" for foot in word.feet),
    "WFL": lambda _, word: int(word.feet[0].first > 0),
    "WFR": lambda _, word: int(word.after(word.feet[-1]) > 0),
    "Main-L": lambda _, word: word.main.first,
    "Main-R": lambda _, word: word.after(word.main),
    "AFL": lambda _, word: sum(foot.first for foot in word.feet),
    "AFR": lambda _, word: sum(map(word.after, word.feet)),
    "Nonfinal": lambda _, word: int(word.after(word.feet[-1]) == 0),
}


def _footings(start: int, length: int) -> Iterator[tuple[Foot, ...]]:
    """Every way to foot the syllables from `start` on, the one with no feet included."""
    if start >= length:
        yield ()
        return
    yield from _footings(start + 1, length)
    for foot in (Foot(start, start, start), Foot(start, start + 1, start), Foot(start, start + 1, start + 1)):
        if foot.last < length:
            yield from ((foot, *rest) for rest in _footings(foot.last + 1, length))


def _gen(input: str) -> Iterator[Word]:
    if not re.fullmatch("[LH]( ?[LH])*", input):
        raise InputError(f"'{input}' is not a string of the syllables L and H, such as 'L H L'.")
    weights = input.replace(" ", "")
    if len(weights) > MAX_SYLLABLES:
        raise LimitError(f"The word has {len(weights)} syllables, and the limit is {MAX_SYLLABLES}.")
    return (Word(weights, feet, main) for feet in _footings(0, len(weights)) for main in feet)


def _overt(word: Word) -> str:
    return " ".join(word.syllables())


def _underlying(overt: str) -> list[str]:
    return [re.sub("[12]", "", overt)] if re.fullmatch("[LH][12]?( [LH][12]?)*", overt) else []


def _inputs_up_to(length: int) -> Iterator[str]:
    return (" ".join(word) for size in range(2, length + 1) for word in product("LH", repeat=size))


def stress_system(rankings: str) -> System:
    """The system, with its languages given one ranking a line. Lines that begin with # are comments."""
    system = System.from_functions(
        _gen,
        CONSTRAINTS,
        inputs=[*_inputs_up_to(5), " ".join("L" * 6), " ".join("L" * 7)],
        overt=_overt,
        underlying=_underlying,
        inputs_up_to=_inputs_up_to,
        faithfulness=(),
        source="example:stress",
    )
    lines = [line for line in rankings.splitlines() if not line.startswith("#")]
    system.languages = {str(number): Hierarchy.parse(line, system) for number, line in enumerate(lines, 1)}
    return system
