import numpy as np
import pytest
from helpers import make_data, random_tableaux, rankings, winners

import otlearn as ot


def test_total_rankings_agree_with_dictionary_order():
    tableaux = random_tableaux(np.random.default_rng(0), 20, 5, 4, most=1)
    data = make_data(tableaux)
    for ranking in rankings(data):
        best = [winners(marks, ranking) for marks in tableaux]
        expected = [(row in rows) / len(rows) for rows in best for row in range(5)]
        assert ot.Hierarchy(data.constraints[c] for c in ranking).probabilities(data).tolist() == expected


def test_tableau_23_p3_wins_when_a_stratum_pools_its_marks():
    data = ot.example("stratified")
    assert ot.Hierarchy.parse("C1 >> {C2, C3} >> C4", data).probabilities(data).tolist() == [0, 0, 1, 0]


def test_rounding_breaks_no_tie_and_makes_none():
    data = make_data([[[0.1, 0.2], [0.3, 0]], [[1e-15, 0], [0, 0]]])
    for grammar in (ot.Hierarchy([["C0", "C1"]]), ot.HarmonicGrammar({"C0": 1, "C1": 1})):
        assert grammar.probabilities(data).tolist() == [0.5, 0.5, 0, 1]


def test_a_grammar_must_name_the_datas_constraints():
    with pytest.raises(ot.InputError, match="leaves out C1"):
        ot.MaxEnt({"C0": 1}).probabilities(make_data([[[0, 1]]]))


def test_samples_are_seeded_and_follow_the_probabilities():
    data, grammar = make_data([[[0], [1]]]), ot.MaxEnt({"C0": np.log(3)})
    counts = grammar.sample(data, 100_000, seed=1)
    assert counts.tolist() == grammar.sample(data, 100_000, seed=1).tolist()
    assert counts / 100_000 == pytest.approx([0.75, 0.25], abs=0.005)


def test_a_ranking_that_breaks_an_a_priori_one_is_evaluated_with_a_warning():
    data = make_data([[[1, 0], [0, 1]]], apriori=((0, 1),))
    assert not ot.Hierarchy(["C0", "C1"]).predict(data).warnings
    for strata in (["C1", "C0"], [["C0", "C1"]]):
        assert "C0 >> C1" in ot.Hierarchy(strata).predict(data).warnings[0]
