"""Our stress system against Praat's, and the 124 languages of Tesar & Smolensky (2000)."""

import csv

import numpy as np
import pytest

import otlearn as ot
from otlearn.core.names import bare


@pytest.fixture(scope="module")
def stress():
    return ot.example("stress")


@pytest.fixture(scope="module")
def published(corpus):
    languages = {}
    with corpus("stress/languages.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            languages.setdefault(row["language"], []).append((row["input"], row["overt"]))
    return languages


def spoken(data, grammar):
    rows = np.flatnonzero(grammar.probabilities(data))
    return {(data.inputs[data.tableau_of[row]], data.overt[row]) for row in rows}


def test_the_counts_of_candidates_and_overt_forms(stress):
    data = stress.tableaux().complete()
    assert sorted(set(np.diff(data.offsets))) == [6, 24, 88, 300, 984, 3136]
    assert (len(data.inputs), len(data.candidates), len(set(data.overt))) == (62, 15_344, 3_824)


def test_tableaux_equal_praats_mark_for_mark(stress, corpus):
    def rows(data):
        candidates = map(data.candidate, range(len(data.candidates)))
        return sorted((*map(bare, candidate[:3]), *candidate.violations.items()) for candidate in candidates)

    assert rows(stress.tableaux().complete()) == rows(ot.read(corpus("stress/metrics.OTGrammar")))


def test_a_word_too_long_to_list_is_parsed_both_ways(stress):
    ranking = "FootBin >> FtNonfinal >> Parse >> AFL >> Main-R >> {WSP, Iambic, WFL, WFR, Main-L, AFR, Nonfinal}"
    grammar, expected = ot.Hierarchy.parse(ranking, stress), "(L2 L) " * 9 + "(L1 L) L"
    for side in ({"input": "L" * 21}, {"overt": "L2 L " * 9 + "L1 L L"}):
        assert [parse.structure for parse in ot.parse(stress, grammar, **side).parses] == [expected]


def test_the_bundled_rankings_produce_the_published_languages(stress, published):
    data = stress.tableaux()
    assert {name: spoken(data, ranking) for name, ranking in stress.languages.items()} == {
        name: set(forms) for name, forms in published.items()
    }


def test_search_learns_all_124_languages_from_overt_forms(stress):
    every = stress.tableaux()
    languages = {frozenset(spoken(every, ranking)) for ranking in stress.languages.values()}
    assert len(languages) == 124
    for forms in languages:
        assert spoken(every, ot.learn(stress.tableaux(sorted(forms)), "search").grammar) == forms


def test_search_rejects_a_language_made_inconsistent(stress):
    forms = dict(spoken(stress.tableaux(), stress.languages["1"]))
    assert forms["L L L"] != "L L L1"
    fit = ot.learn(stress.tableaux(sorted((forms | {"L L L": "L L L1"}).items())), "search")
    assert not fit.converged
    assert "L L L1" in [fit.data.overt[seen.rows[0]] for seen in fit.conflicting_forms]
