"""Reads the rows under a header in one pass, keeping only their names and numbers."""

import re
from array import array
from collections.abc import Callable
from itertools import islice

import numpy as np

from otlearn.core.arrays import Floats
from otlearn.core.data import MAX_CANDIDATES, MAX_CELLS, check_size
from otlearn.core.errors import InputError, counted, listing
from otlearn.formats.layout import LETTERING, Layout, printed_input
from otlearn.formats.numerals import HANDS, Numerals, is_value
from otlearn.formats.sheet import Sheet, placed, tidy, trimmed

_MOST_WARNINGS = 5
_POINTED = re.compile(rf"([a-z]\. ?)?[{HANDS}]\ufe0f? ?(?=.)")


class Body:
    """A table's candidates in the order of its rows. An input is empty where its cell was."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.sheet, self.layout, self.roles = sheet, layout, layout.roles
        self.places: list[int] = []
        self.inputs: list[str] = []
        self.candidates: list[str] = []
        self.hidden: list[str] = []
        self.frequencies: list[float] = []
        self.ratings: dict[int, float] = {}
        self.proportions = layout.proportions
        self.warnings: list[str] = []
        self._marks = array("d")
        self._columns = list(layout.names)
        measures = [self.roles[name] for name in ("frequency", "rating") if name in self.roles]
        self._numerals = Numerals(sheet, [*measures, *self._columns])
        self._frequencies: dict[str, float] = {}
        self._waiting = (layout.start - 1, layout.first_input)
        self._inputs_apart = bool(layout.first_input)
        self._read()

    @property
    def violations(self) -> Floats:
        return np.frombuffer(self._marks).reshape(len(self.places), len(self._columns))

    def _read(self) -> None:
        used = {*self._columns, *self.roles.values(), *self.layout.ignored}
        width = max(used) + 1
        unnamed = [column for column in range(width) if column not in used]
        self._check_size(self.layout.start - 1)
        most = min(MAX_CANDIDATES, MAX_CELLS // len(self._columns))
        for place, row in islice(enumerate(self.sheet.rows()), self.layout.start, None):
            if not any(row):
                continue
            if len(row) < width:
                row += [""] * (width - len(row))
            if row[0].strip().casefold() == "[end of tableaux]":
                self.warnings.append(f"{self.sheet.where(place)}: what follows [end of tableaux] is not used.")
                break
            if len(row) > width or unnamed:
                self._check_blank(place, row, [*unnamed, *range(width, len(row))])
            if not (self.layout.first_input and self._stands_between_tableaux(place, row)):
                self._add(place, row)
            if len(self.places) > most:
                self._check_size(place)
        self._wait(0, "")
        if not self.places:
            raise InputError(f"{self.sheet.name}: there are no candidates under the header.")
        if len(self.warnings) > _MOST_WARNINGS:
            more = len(self.warnings) - _MOST_WARNINGS
            self.warnings[_MOST_WARNINGS:] = [
                f"{self.sheet.name}: there are such doubts in {counted(more, 'more row')}."
            ]
        self.warnings += self._numerals.warnings

    def _check_size(self, place: int) -> None:
        with placed(self.sheet.where(place)):
            check_size(len(self.places), len(self._columns))

    def _check_blank(self, place: int, row: list[str], columns: list[int]) -> None:
        for column in columns:
            if row[column] and (text := tidy(row[column])):
                raise InputError(
                    f"{self.sheet.where(place, column)}: '{text[:40]}' is under no constraint's name. "
                    "The row is longer than the header, or a name is missing there."
                )

    def _stands_between_tableaux(self, place: int, row: list[str]) -> bool:
        """In a paper each tableau has its own header, in any order, or just its /input/. Captions stand apart."""
        names = self.layout.names
        headings = {tidy(row[column]): column for column in names}
        text = printed_input([tidy(row[column]) for column in sorted(self.roles.values())])
        if not text:
            return False
        if headings.keys() == set(names.values()):
            self._columns = [headings[name] for name in names.values()]
        elif any(name in headings and not is_value(name) for name in names.values()):
            raise InputError(f"{self.sheet.where(place)}: this header's constraints differ from the first header's.")
        elif any(headings) or not self.places:
            return False
        elif not re.fullmatch("/.*/", text) or self.candidates[0].startswith("/"):
            is_caption = place > self.places[-1] + 1 and not self._waiting[1] and sum(map(bool, trimmed(row))) == 1
            self.warnings += [f"{self.sheet.where(place)}: '{text[:40]}' is not used."] * is_caption
            return is_caption
        self._wait(place, text)
        return True

    def _label(self, place: int, row: list[str], name: str) -> str:
        column = self.roles.get(name)
        return "" if column is None or not row[column] else self.sheet.label(row[column], place, column)

    def _add(self, place: int, row: list[str]) -> None:
        input, candidate = self._label(place, row, "input"), self._label(place, row, "candidate")
        if not candidate:
            self._pass_over(place, row, input)
            return
        marks = self._numerals
        try:
            self._marks.fromlist([marks[row[column]] for column in self._columns])
        except InputError:  # Either the header has come back, or going cell by cell finds the place.
            if [tidy(row[column]) for column in self._columns] == list(self.layout.names.values()):
                return
            for column, name in zip(self._columns, self.layout.names.values(), strict=True):
                self._value(marks.__getitem__, place, row, column, name)
        if self._waiting[1]:
            input = self._settle(input)
        if not input and not self.places:
            raise InputError(f"{self.sheet.where(place, self.roles.get('input'))}: {candidate} has no input.")
        frequency = self._frequency(place, row)
        if pointed := _POINTED.match(candidate):
            candidate, frequency = (pointed[1] or "") + candidate[pointed.end() :], frequency or 1.0
        if "rating" in self.roles and tidy(row[self.roles["rating"]]) not in ("", "NA"):
            rating = self._value(self._numerals.number, place, row, self.roles["rating"], "rating")
            self.ratings[len(self.places)] = rating
        if "hidden" in self.roles:
            self.hidden.append(self._label(place, row, "hidden") or candidate)
        self.places.append(place)
        self.inputs.append(input)
        self.candidates.append(candidate)
        self.frequencies.append(frequency)

    def _frequency(self, place: int, row: list[str]) -> float:
        if (column := self.roles.get("frequency")) is None:
            return 0.0
        if self.layout.first_input:
            row[column] = LETTERING.sub("", row[column])
        if (cell := row[column]) not in self._frequencies:
            self._frequencies[cell] = self._value(self._numerals.frequency, place, row, column, "frequency")
            self.proportions |= "%" in cell or not self._frequencies[cell].is_integer()
        return self._frequencies[cell]

    def _value(self, read: Callable[[str], float], place: int, row: list[str], column: int, heading: str) -> float:
        with placed(self.sheet.where(place, column, heading)):
            return read(row[column])

    def _pass_over(self, place: int, row: list[str], input: str) -> None:
        """A row with no candidate: blank, the header again, an input on a row of its own, or a note."""
        filled = [cell for column, cell in enumerate(trimmed(row)) if cell and column not in self.layout.ignored]
        headings = [tidy(row[column]) for column in self._columns]
        repeats = any(headings) and headings in (list(self.layout.names.values()), [*self.layout.short_names.values()])
        if not filled or repeats:
            return
        if filled != [input]:
            raise InputError(
                f"{self.sheet.where(place, self.roles['candidate'])}: the row holds {listing(filled, most=3)[:80]}, "
                "but no candidate. Give it one, such as ∅, or remove the row."
            )
        self._wait(place, input)

    def _wait(self, place: int, text: str) -> None:
        """Hold text that has a row to itself. It is an input if a candidate without one follows."""
        if self._waiting[1]:
            self.warnings.append(f"{self.sheet.where(self._waiting[0])}: '{self._waiting[1][:40]}' is not used.")
        self._waiting = place, text

    def _settle(self, input: str) -> str:
        if not input:
            (place, input), self._waiting = self._waiting, (0, "")
            self._inputs_apart |= not self.places
            if not self._inputs_apart:
                self.warnings.append(f"{self.sheet.where(place)}: '{input[:40]}' is read as the next rows' input.")
        self._wait(0, "")
        return input
