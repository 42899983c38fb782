"""Why an online learner does not settle, and what to try instead."""

from typing import Literal

import numpy as np

from otlearn.core.conditions import data_conditions, minimal_conflict, pair_conditions, unmet
from otlearn.core.data import Data, Observation
from otlearn.core.errors import LimitError, listing
from otlearn.core.forest import forest
from otlearn.core.survivors import rival_conditions

Cause = Literal["bounding", "parsing", "rule", "credit", "apriori", "frequencies"]

_FORMS_NAMED = 3

PARSING = (
    "The learner's own grammar picks parses of the overt forms that keep it from the language. Try another --seed "
    "or --parser; search finds a ranking whenever there is one."
)
_ADVICE: dict[Cause, str] = {
    "bounding": "Try maxent or noisy-hg, whose weights can give a bounded form a share.",
    "parsing": PARSING,
    "rule": (
        "This rule demotes more than it promotes, and variation never stops causing errors. Try --rule symmetric, "
        "or stochastic-ot."
    ),
    "credit": (
        "A ranking fits the data, but each error promotes every constraint that prefers the adult's form, needed "
        "or not: the credit problem (Pater 2008). Try --rule calibrated, or rcd."
    ),
    "apriori": (
        "The data pulls against the a priori rankings, which push back at every step. Try without them, or "
        "stochastic-ot or maxent for the best fit that keeps them."
    ),
    "frequencies": (
        "No ranking values match the frequencies, so the steps never cancel out. Try stochastic-ot for the best "
        "fit that there is, or maxent."
    ),
}


def bounded_forms(data: Data) -> list[Observation]:
    """The observations that no ranking produces, the most frequent first."""
    graphs = forest(data)

    def can_win(row: int) -> bool:
        tableau = int(data.tableau_of[row])
        if graphs.graph_of[tableau] >= 0:
            return bool(graphs.leaf_of[row] >= 0)
        return not unmet(rival_conditions(data.marks(tableau), row - data.offsets[tableau]))

    bounded = [seen for seen in data.observations if not any(map(can_win, seen.rows))]
    return sorted(bounded, key=lambda seen: -seen.frequency)


def explain_bounding(data: Data, bounded: list[Observation]) -> str:
    """Which attested forms are harmonically bounded, and by what."""
    said = []
    for seen in bounded[:_FORMS_NAMED]:
        tableau = int(data.tableau_of[seen.rows[0]])
        if len(seen.rows) > 1:
            said.append(f"every parse of {data.form(seen)} is harmonically bounded")
            continue
        first = data.offsets[tableau]
        conflict = minimal_conflict(rival_conditions(data.marks(tableau), seen.rows[0] - first))
        rivals = listing([data.candidates[first + condition.loser] for condition in conflict])
        together = " together" * (len(conflict) > 1)
        said.append(f"for {data.inputs[tableau]}, {data.form(seen)} is harmonically bounded by {rivals}{together}")
    if len(bounded) > _FORMS_NAMED:
        said.append(f"and so on for {len(bounded) - _FORMS_NAMED:,} more")
    share = sum(seen.frequency for seen in bounded) / sum(seen.frequency for seen in data.observations)
    return f"No ranking produces {100 * share:.3g}% of the tokens: {'; '.join(said)}. {_ADVICE['bounding']}"


def explain_drift(data: Data, update: str, bounded: list[Observation]) -> tuple[Cause, str]:
    """The cause of a drift, by name and in words."""
    if bounded:
        return "bounding", explain_bounding(data, bounded)
    cause = _cause(data, update)
    return cause, _ADVICE[cause]


def _cause(data: Data, update: str) -> Cause:
    if update in ("minimal", "calibrated") and data.has_variation:
        return "rule"
    if data.has_hidden_structure:
        return "parsing"
    if update == "harmonic":
        return "apriori"
    if not unmet(data_conditions(data)):
        return "credit"
    return "frequencies"
