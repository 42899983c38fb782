"""A finite GEN and its constraints, stated as plain Python functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from otlearn.core.data import MAX_MAGNITUDE
from otlearn.core.errors import InputError, LimitError
from otlearn.core.names import bare
from otlearn.systems.candidates import MAX_INPUTS, MAX_LISTED, Description, Listed


def length(form: str) -> int:
    """The length of a form whose segments are unknown: its words if it has spaces, or else its characters."""
    return len(bare(form).split()) if " " in bare(form) else len(bare(form))


@dataclass(eq=False)
class Functions:
    """See `System.from_functions`. Each input's candidates are worked out once."""

    gen: Callable[[str], Iterable[Any]]
    constraints: Mapping[str, Callable[[str, Any], float]]
    inputs: Sequence[str]
    overt: Callable[[Any], str]
    underlying: Callable[[str], Iterable[str]] | None
    all_inputs: Callable[[int], Iterable[str]] | None
    endless: bool = False
    _listed: dict[str, Listed] = field(default_factory=dict)
    _by_overt: dict[str, dict[str, list[Description]]] = field(default_factory=dict)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {bare(input): input for input in self.inputs}

    def input(self, text: str) -> str:
        return self._spellings.get(bare(text), bare(text))

    def inputs_up_to(self, max_length: int) -> list[str]:
        if self.all_inputs is None:
            return [input for input in self.inputs if length(input) <= max_length]
        return [self.input(input) for input in islice(self.all_inputs(max_length), MAX_INPUTS + 1)]

    def sources(self, overt: str, max_length: int | None) -> list[str]:
        possible = self.inputs if self.underlying is None else map(self.input, self.underlying(bare(overt)))
        short = [input for input in dict.fromkeys(possible) if max_length is None or length(input) <= max_length]
        return [input for input in short if self._parses(input, overt)]

    def candidates(self, input: str | None = None, overt: str | None = None) -> Listed:
        if overt is None:
            assert input is not None
            return self._generated(input)
        inputs = self.sources(overt, None) if input is None else [input]
        return Listed([parse for source in inputs for parse in self._parses(source, overt)])

    def described(self, input: str | None, structure: str) -> list[Description]:
        inputs, wanted = self.inputs if input is None else [input], bare(structure)
        return [one for source in inputs for one in self._generated(source).members if bare(one.structure) == wanted]

    def _parses(self, input: str, overt: str) -> list[Description]:
        if input not in self._by_overt:
            groups: dict[str, list[Description]] = {}
            for member in self._generated(input).members:
                groups.setdefault(bare(member.overt), []).append(member)
            self._by_overt[input] = groups
        return self._by_overt[input].get(bare(overt), [])

    def _generated(self, input: str) -> Listed:
        if input not in self._listed:
            made = list(islice(self.gen(input), MAX_LISTED + 1))
            if len(made) > MAX_LISTED:
                raise LimitError(f"GEN gives {input} more candidates than the limit of {MAX_LISTED:,}.")
            columns = [self._marks(name, input, made) for name in self.constraints]
            rows = zip(made, zip(*columns, strict=True), strict=True)
            members = (Description(input, str(one), str(self.overt(one)), marks) for one, marks in rows)
            self._listed[input] = Listed(list(dict.fromkeys(members)))
        return self._listed[input]

    def _marks(self, name: str, input: str, made: Sequence[Any]) -> list[float]:
        constraint = self.constraints[name]
        marks: list[Any] = [constraint(input, candidate) for candidate in made]
        for place, mark in enumerate(marks):
            if not isinstance(mark, int | Real | np.bool_) or not -MAX_MAGNITUDE <= float(mark) <= MAX_MAGNITUDE:
                raise InputError(f"{name} must give a number, but gave {mark!r} for {made[place]} from {input}.")
            if type(mark) is not int:
                marks[place] = int(mark) if float(mark).is_integer() else float(mark)
        return marks
