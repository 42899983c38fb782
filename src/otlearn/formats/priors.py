"""Priors for MaxEnt: rows of name, mean and width, which two programs read differently."""

import math

from otlearn.core.data import Data
from otlearn.core.errors import InputError, choose
from otlearn.formats.cells import read_sheet
from otlearn.formats.columns import records
from otlearn.formats.files import PathLike
from otlearn.formats.numerals import is_value
from otlearn.formats.sheet import trimmed


def read_priors(path: PathLike, data: Data, *, convention: str = "maxent.ot") -> dict[str, tuple[float, float]]:
    """Each listed constraint's mean and sigma, for the penalty (weight - mean)² / 2 sigma².

    That is maxent.ot's convention. In the MaxEnt Grammar Tool's, `grammar-tool`, the mean is written negative and
    the penalty is (weight - mean)² / width.
    """
    choose("prior convention", convention, ("maxent.ot", "grammar-tool"))
    sheet = read_sheet(path)
    rows = [trimmed(row) for row in sheet.rows()]
    known = {*data.constraints, *data.aliases}
    first = [place for place, cells in enumerate(rows) if _opens_the_list(cells, known)]
    if not first:
        raise InputError(f"{sheet.name}: priors are rows of a constraint's name, a mean and a width. There are none.")
    header = next(([cell.casefold() for cell in cells] for cells in rows[: first[0]][::-1] if cells), [])
    left = max(len(header) - 3 if header[:1] == [""] else 0, next(c for c, cell in enumerate(rows[first[0]]) if cell))
    swapped = header[-1:] in (["mu"], ["mean"], ["μ"])
    columns = {"name": left, "mean": left + 1 + swapped, "width": left + 2 - swapped}
    priors = {}
    for record in records(sheet, columns, first[0], left + 3):
        try:
            name = data.constraints[data.names.index(record["name"])]
        except InputError as error:
            raise InputError(f"{record.where('name')}: {error}") from None
        mean = record.number("mean")
        width = math.inf if record["width"].casefold() == "inf" else record.number("width")
        if name in priors:
            raise InputError(f"{record.where('name')}: {name} has a prior already.")
        if width <= 0:
            raise InputError(f"{record.where('width')}: the width must be above 0, not {width:g}.")
        priors[name] = (mean, width) if convention == "maxent.ot" else (0.0 - mean, math.sqrt(width / 2))
    return priors


def _opens_the_list(cells: list[str], constraints: set[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and (filled[0] in constraints or (len(filled) > 2 and any(map(is_value, filled[-2:]))))
