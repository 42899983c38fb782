import contextlib
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import otlearn as ot
from otlearn.core.names import Names, bare, normal

AWKWARD = ["*str/i,u", "s' <--> T*", "Align(H*, R)", "VV >> Main", "Max", "Max IO", "{x}", 'say "no"', "é"]


def test_names_with_spaces_commas_and_signs_resolve_without_quotes():
    text = '{*str/i,u,Align(H*,  R)}>>s\' <--> T* ≫ VV >> Main >> {Max IO, Max} >> “{x}” >> say "no" >> e\u0301'
    assert Names(AWKWARD).read_strata(text) == [[0, 2], [1], [3], [5, 4], [6], [7], [8]]


def test_quotes_settle_what_is_ambiguous():
    assert Names(["a", "b", "a,b"]).read_strata('{"a", \'b\'} >> "a,b"') == [[0, 1], [2]]


def test_long_names_are_aliases():
    assert Names(["Id", "Max"], {"Ident(voice)": "Id"}).read_values("Max=-1e2, Ident(voice) = 3") == {1: -100, 0: 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Onset >> NoCodda", "Unknown constraint 'NoCodda'. Did you mean 'NoCoda'?"),
        ("onset >> NoCoda", "Did you mean 'Onset'?"),
        ("Onset", "leaves out NoCoda"),
        ("Onset >> NoCoda >> Onset", "names Onset twice"),
        ("Onset > NoCoda", "Write domination as >>"),
        ("Onset, NoCoda", "braces"),
        ("{Onset, NoCoda", "no closing"),
        ("Onset >>", "missing at the end"),
        ("Onset; NoCoda", "partial order"),
    ],
)
def test_a_bad_ranking_names_its_cause(text, cause):
    with pytest.raises(ot.InputError) as refusal:
        ot.Hierarchy.parse(text, ["Onset", "NoCoda"])
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["A=nan", "A=x", "A=1,A=2", "A", "A=1,5", "A=inf"])
def test_bad_values_are_refused(text):
    with pytest.raises(ot.InputError):
        Names(["A"]).read_values(text)


def test_only_one_enclosing_pair_of_brackets_is_notation():
    assert [bare(form) for form in ("/ta/", "[L1  L]", "[a] [b]", "|x|", "/")] == ["ta", "L1 L", "[a] [b]", "x", "/"]


SIGNS = st.text("ab ,;>{}\"'=1≫", max_size=6)


@given(st.lists(SIGNS.map(normal).filter(bool), min_size=1, max_size=5, unique=True), st.integers(0, 5))
def test_a_printed_hierarchy_reads_back(names, cut):
    hierarchy = ot.Hierarchy(stratum for stratum in (names[:cut], names[cut:]) if stratum)
    assert ot.Hierarchy.parse(str(hierarchy), names) == hierarchy


@given(st.lists(SIGNS, max_size=4).map("".join))
def test_any_text_is_read_or_refused(text):
    names = Names(["a", "b", "a,b"])
    for read, flatten in (
        (names.read_strata, lambda strata: chain(*strata)),
        (names.read_dominations, lambda pairs: chain(*pairs)),
        (names.read_list, list),
        (names.read_values, list),
    ):
        with contextlib.suppress(ot.InputError):
            assert set(flatten(read(text))) <= {0, 1, 2}
