"""Blocks as text for a terminal. Columns are measured in cells, so IPA and combining marks line up."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from otlearn.display.blocks import Block, Bullets, Cell, Heading, Paragraph, Table

# Control characters and direction overrides in a user's text would move the cursor or reorder a line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_RULES = {"none": " ", "solid": " │ ", "dashed": " ┊ "}
_CROSSINGS = {"none": "─", "solid": "─┼─", "dashed": "─┼─"}
_SHADE = "░"


def printable(text: str) -> str:
    """Text with its control characters spelt out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def write(blocks: Sequence[Block]) -> str:
    """The blocks, with a blank line between them."""
    return "\n\n".join("\n".join(_lines(block)) for block in blocks) + "\n"


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return [printable(text), "═" * cell_len(printable(text))]
        case Paragraph(text):
            return [printable(text)]
        case Bullets(items):
            return [f"  • {printable(item)}" for item in items]
        case Table():
            return _table(block)


def _table(table: Table) -> list[str]:
    body = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows]
    numeric = [any(row[c].value is not None and not row[c].centred for row in body) for c in range(len(table.columns))]
    head = [Cell(name, 0.0 if right else None) for name, right in zip(table.columns, numeric, strict=True)]
    widths = [max(cell_len(printable(cell.text)) for cell in column) for column in zip(head, *body, strict=True)]
    gaps = ["", *([_RULES[rule] for rule in table.rules[1:]] if table.rules else ["  "] * (len(widths) - 1))]
    joints = ["", *(_CROSSINGS[rule] for rule in table.rules[1:])] if table.rules else gaps

    def line(row: Sequence[Cell]) -> str:
        return "".join(gap + _padded(cell, width) for gap, cell, width in zip(gaps, row, widths, strict=True))

    under = "".join(joint + "─" * width for joint, width in zip(joints, widths, strict=True))
    return [line(head).rstrip(), under, *(line(row).rstrip() for row in body)]


def _padded(cell: Cell, width: int) -> str:
    text = printable(cell.text)
    room = width - cell_len(text)
    before = room // 2 if cell.centred else room if cell.value is not None else 0
    fill = _SHADE if cell.shaded else " "
    return fill * before + text + fill * (room - before)
