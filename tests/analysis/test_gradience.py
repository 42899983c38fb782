import numpy as np
import pytest
from helpers import make_data, random_tableaux, winners

import otlearn as ot


def test_markedness_is_the_round_in_which_a_grammatical_candidate_wins_once_better_ones_are_gone():
    random = np.random.default_rng(0)
    for _ in range(50):
        data, ranking = make_data(random_tableaux(random, 3, 8, 4, most=1)), random.permutation(4).tolist()
        soft = [column for column in ranking if column < 2]
        expected = [None] * 24
        for tableau in range(3):
            left = [8 * tableau + row for row in winners(data.marks(tableau), [c for c in ranking if c > 1])]
            degree = 0
            while left:
                for place in reversed(winners(data.violations[left], soft)):
                    expected[left.pop(place)] = degree
                degree += 1
        result = ot.gradience(data, ot.Hierarchy(f"C{column}" for column in ranking), soft="C0, C1")
        assert list(result.markedness) == expected
        assert (result.probabilities > 0).tolist() == [degree == 0 for degree in expected]


def test_a_soft_stratum_pools_its_marks():
    data = make_data([[[0.1, 0.2], [0.3, 0], [0, 0.4], [0, 0.2]]])
    assert ot.gradience(data, "{C0, C1}", soft=["C0", "C1"]).markedness == (1, 1, 2, 0)


def test_table_3_with_verb_position_hard_and_word_order_soft(cli):
    command = "eval", "example:german-pronouns", "--ranking", "VERB >> NOM >> PRO", "--soft"
    (tableau,) = cli(*command, "NOM, PRO", "--json").json["tableaux"]
    found = [(row["grammatical"], row["markedness"], row["probability"]) for row in tableau["candidates"]]
    assert found == [(True, 0, 1), (True, 1, 0), (False, None, 0)]
    assert "ungrammatical" in cli(*command, "NOM, PRO").out
    assert "Did you mean 'NOM'" in cli(*command, "Nom").err
    with pytest.raises(ot.InputError, match="at least one"):
        ot.gradience(ot.example("german-pronouns"), "VERB >> NOM >> PRO", soft=[])
