"""Workbooks: .xlsx, .xls and .ods."""

import io

from otlearn.core.errors import InputError, choose, listing
from otlearn.formats.sheet import Sheet, as_cell

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    """Whether a file is in one of the containers that workbooks use."""
    return content.startswith((_ZIP, _OLE))


def workbook_sheet(content: bytes, name: str, wanted: str | None) -> Sheet:
    """The sheet that is asked for, or else OTWorkplace's `.vt` sheet, or else the first with anything in it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = sorted(book.sheet_names, key=lambda title: not title.lower().endswith(".vt"))
        for title in titles if wanted is None else [choose("sheet", wanted, titles)]:
            if values := book.get_sheet_by_name(title).to_python(skip_empty_area=False):
                place = f"{name}, sheet {title}" if len(titles) > 1 else name
                return Sheet(place, lambda: ([as_cell(value) for value in row] for row in values))
    except CalamineError as error:
        raise InputError(f"{name}: cannot read it as a workbook: {error}.") from None
    raise InputError(f"{name}: there is nothing in {listing(titles if wanted is None else [wanted])}.")
