import csv

import numpy as np
import pytest
from helpers import make_data, random_tableaux
from scipy.stats import norm

import otlearn as ot


def grammar(*weights, **options):
    return ot.NoisyHG({f"C{column}": weight for column, weight in enumerate(weights)}, **options)


def test_two_profiles_follow_the_probit_exactly():
    prediction = grammar(100, 52).predict(make_data([[[1, 0], [0, 2], [0, 2]]]))
    first = norm.cdf((2 * 52 - 100) / (2 * np.hypot(1, 2)))
    assert prediction.probabilities == pytest.approx([first, (1 - first) / 2, (1 - first) / 2], rel=1e-12)
    assert prediction.standard_errors is None


def test_a_tiny_probability_keeps_its_digits():
    chances = grammar(100, 160).probabilities(make_data([[[1, 0], [0, 1]]]))
    assert chances[1] == pytest.approx(norm.sf(60 / 8**0.5), rel=1e-9, abs=0)


@pytest.mark.parametrize(("negative", "share"), [(False, 0.5), (True, 1)])
def test_a_bounded_form_ties_at_a_clipped_weight_and_wins_at_a_negative_one(negative, share):
    chances = grammar(-1, negative_weights=negative).probabilities(make_data([[[0], [1]]]))
    assert chances[1] == pytest.approx(norm.cdf(0.5) * share, abs=0.005)


@pytest.mark.parametrize("negative", [False, True])
def test_probabilities_agree_with_plain_sampling(negative):
    random = np.random.default_rng(2)
    data = make_data(random_tableaux(random, tableaux=12, candidates=5, constraints=5, most=3))
    weights = np.array([-15, -0.5, 4, 20, 23])
    prediction = grammar(*weights, noise=1.5, negative_weights=negative).predict(data)
    noisy = np.maximum(random.normal(weights, 1.5, (50_000, 5)), -np.inf if negative else 0)
    for tableau in range(12):
        costs = np.round(noisy @ data.marks(tableau).T, 9)
        won = costs == costs.min(axis=1, keepdims=True)
        plain = (won / won.sum(axis=1, keepdims=True)).mean(axis=0)
        rows = list(data.rows(tableau))
        spread = np.sqrt(prediction.standard_errors[rows] ** 2 + plain * (1 - plain) / 50_000)
        assert (np.abs(prediction.probabilities[rows] - plain) <= 4 * spread + 1e-4).all()


def test_a_form_that_was_never_drawn_is_not_called_impossible():
    data = make_data([[[1, 0, 0], [0, 1, 0], [0, 0, 1]]])
    prediction = grammar(100, 100, 116).predict(data)
    assert prediction.probabilities[2] == 0 < prediction.standard_errors[2]
    assert "may still be possible" in prediction.warnings[0]
    assert (grammar(100, 100, 116).probabilities(data) == prediction.probabilities).all()


@pytest.mark.parametrize("options", [{"noise": 0}, {"noise": float("nan")}, {"negative_weights": "no"}])
def test_bad_settings_are_refused(options):
    with pytest.raises(ot.InputError):
        grammar(1, **options)


@pytest.mark.parametrize(("negative", "harmony"), [(False, 0), (True, 30)])
def test_a_negative_mean_adds_to_harmony_only_where_it_counts(negative, harmony):
    grammar = ot.NoisyHG({"C0": -30}, negative_weights=negative)
    prediction = grammar.predict(make_data([[[0], [1]]], [(1, 4)]))
    rows = csv.DictReader(ot.render(prediction, "csv").splitlines())
    assert [(float(row["frequency"]), float(row["harmony"])) for row in rows] == [(0, 0), (4, harmony)]
    assert ("counts as 0" in ot.render(grammar)) != negative
