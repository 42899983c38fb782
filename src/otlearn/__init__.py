"""Optimality Theory: find the grammar, explain it, and test it on unseen data.

The public API is `__all__`. Each name is imported on first use, so that small jobs start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from otlearn.core.version import VERSION as __version__

if TYPE_CHECKING:
    pass

_HOMES = {
    "Data": "core.data",
    "InputError": "core.errors",
    "Grammar": "grammars.base",
    "Hierarchy": "grammars.hierarchy",
    "StochasticOT": "grammars.stochastic",
    "PartialOrder": "grammars.partial_order",
    "HarmonicGrammar": "grammars.weighted",
    "MaxEnt": "grammars.weighted",
    "NoisyHG": "grammars.noisy_hg",
    "LinearOT": "grammars.linear_ot",
    "System": "systems.system",
    "Machine": "systems.machine",
    "Fit": "learners.fit",
    "learn": "learners.registry",
    "cancel_marks": "learners.demotion",
    "demote": "learners.demotion",
    "learn_lexicon": "learners.lexicon",
    "check": "analysis.check",
    "arguments": "analysis.arguments",
    "gradience": "analysis.gradience",
    "parse": "analysis.parse",
    "typology": "analysis.typology",
    "harmonic_alignment": "analysis.alignment",
    "compare": "analysis.compare",
    "simulate": "analysis.simulate",
    "read": "formats.read",
    "from_rows": "formats.rows",
    "write": "formats.write",
    "read_system": "formats.system",
    "read_grammar": "formats.grammar",
    "write_grammar": "formats.grammar",
    "render": "display.render",
    "report": "display.report",
    "plot": "display.plot",
    "example": "examples",
}

__all__ = [*_HOMES, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'otlearn' has no attribute '{name}'")
    return getattr(import_module(f"otlearn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
