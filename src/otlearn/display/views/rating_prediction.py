"""The ratings that a Linear OT grammar predicts."""

import math
from collections.abc import Iterable
from typing import Any

from otlearn.display import view
from otlearn.display.blocks import POINTER, Block, Heading, Table, first, number
from otlearn.grammars.linear_ot import RatingPrediction


def rating_style(ratings: Iterable[float]) -> str:
    """A format that gives the largest rating about five digits, whatever the scale."""
    return f".{min(12, max(0, 4 - int(math.log10(max(map(abs, ratings)) or 1))))}f"


def blocks(prediction: RatingPrediction, full: bool) -> list[Block]:
    data, weights = prediction.data, prediction.grammar.constraints
    columns = data.names.read_list(weights)
    style = rating_style(prediction.ratings)
    shown, rest = first(range(len(data.inputs)), full, "tableaux")
    tableaux = [
        Table(
            ["", data.inputs[tableau], *(data.constraints[column] for column in columns), "rating"],
            [
                [
                    POINTER if prediction.probabilities[row] else "",
                    data.candidates[row],
                    *(number(marks) if marks else "" for marks in data.violations[row, columns].tolist()),
                    number(prediction.ratings[row], style),
                ]
                for row in data.rows(tableau)
            ],
            ["none", "none", *["solid"] * (len(columns) + 1)],
        )
        for tableau in shown
    ]
    return [Heading("Predicted ratings"), *view.blocks(prediction.grammar, full), *tableaux, *rest]


def table(prediction: RatingPrediction) -> Table:
    data = prediction.data
    rows = zip(data.tableau_of.tolist(), data.candidates, prediction.ratings.tolist(), strict=True)
    return Table(["input", "candidate", "rating"], [(data.inputs[t], name, number(value)) for t, name, value in rows])


def record(prediction: RatingPrediction) -> dict[str, Any]:
    data, chances, ratings = prediction.data, prediction.probabilities.tolist(), prediction.ratings.tolist()
    tableaux = [
        {
            "input": name,
            "candidates": [
                {"candidate": data.candidates[row], "probability": chances[row], "rating": ratings[row]}
                for row in data.rows(tableau)
            ],
        }
        for tableau, name in enumerate(data.inputs)
    ]
    return {**view.record(prediction.grammar), "tableaux": tableaux}
