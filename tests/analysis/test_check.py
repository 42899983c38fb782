from itertools import permutations

import numpy as np
from helpers import make_data, random_tableaux, winners

import otlearn as ot


def can_win(marks, row):
    return any(row in winners(marks, ranking) for ranking in permutations(range(marks.shape[1])))


def test_bounding_agrees_with_brute_force_and_blames_a_minimal_set():
    sizes = set()
    for marks in random_tableaux(np.random.default_rng(0), 200, 6, 4, most=3):
        bounded = dict(ot.check(make_data([marks])).bounded)
        assert set(bounded) == {row for row in range(6) if not can_win(marks, row)}
        for row, by in bounded.items():
            assert not can_win(marks[[row, *by]], 0)
            assert all(can_win(marks[[row, *set(by) - {dropped}]], 0) for dropped in by)
            assert (len(by) == 1) == any(not can_win(marks[[row, rival]], 0) for rival in range(6))
            sizes.add(len(by))
    assert sizes >= {1, 2, 3}


def test_identical_rows_and_idle_constraints():
    check = ot.check(make_data([[[1, 0, 2], [0, 1, 2], [1, 0, 2]], [[0, 0, 1]]]))
    assert (check.identical, check.idle, check.bounded) == (((0, 2),), ("C2",), ())


def test_the_command_names_an_attested_form_that_is_bounded(cli):
    record = cli("check", "example:bounding", "--json").json
    assert (record["inputs"], record["candidates"], record["constraints"]) == (1, 3, ["C3", "C1", "C2"])
    assert record["bounded"] == [{"input": "/input/", "candidate": "S2", "by": ["S1"], "attested": True}]
