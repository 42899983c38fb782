"""Basic CV Syllable Theory, against the article and against a plain enumeration of GEN."""

import pickle
import re
from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest

import otlearn as ot

L1 = "Onset >> NoCoda >> FillNuc >> Parse >> FillOns"
L2 = "Onset >> NoCoda >> FillOns >> Parse >> FillNuc"
CV = ot.example("cv")
RANKINGS = list(permutations(range(5)))
SHORT = ["".join(letters) for length in (1, 2, 3) for letters in product("CV", repeat=length)]


def hierarchy(strata):
    return ot.Hierarchy.of_columns([[s] if isinstance(s, int) else s for s in strata], CV.constraints)


@cache
def enumerated(input, insertions):
    """(overt, marks) of every candidate: choose the segments to parse, then deal them out to syllables."""

    def syllabified(rest, room):
        if not rest:
            yield ()
        for syllable in product(("", "C", "c"), "Vv", ("", "C")):  # Small letters are inserted.
            real, inserted = "".join(filter(str.isupper, syllable)), sum(map(str.islower, syllable))
            if rest.startswith(real) and inserted <= room:
                yield from ((syllable, *more) for more in syllabified(rest[len(real) :], room - inserted))

    found = []
    for keeps in product((True, False), repeat=len(input)):
        for word in syllabified("".join(s for s, keep in zip(input, keeps, strict=True) if keep), insertions):
            onsets, nuclei, codas = zip(*word, strict=True) if word else ((), (), ())
            marks = onsets.count(""), codas.count("C"), nuclei.count("v"), keeps.count(False), onsets.count("c")
            found.append(("".join(map("".join, word)).upper(), marks))
    return found


def most_harmonic(candidates, strata):
    pooled = {marks: [sum(marks[c] for c in stratum) for stratum in strata] for marks in {m for _, m in candidates}}
    least = min(pooled.values())
    return Counter(candidate for candidate in candidates if pooled[candidate[1]] == least)


def summary(parses):
    return Counter((parse.overt, tuple(parse.violations.values())) for parse in parses)


def test_tableaux_6_and_14():
    assert ot.parse(CV, L1, input="/VCVC/").parses[0][1:3] == (".□V.CV.⟨C⟩", "CVCV")
    assert summary(ot.parse(CV, L1, input="VCVC").parses) == {("CVCV", (0, 0, 0, 1, 1)): 1}
    assert ot.parse(CV, L2, input="VCVC").parses[0].structure == "⟨V⟩.CV.C□."
    assert summary(ot.parse(CV, L2, input="VCVC").parses) == {("CVCV", (0, 0, 1, 1, 0)): 1}


def test_interpretation_is_robust_as_in_section_1_2():
    heard = ot.parse(CV, L1, overt="VCV")
    assert [(parse.input, parse.structure) for parse in heard.parses] == [("VCV", ".V.CV.")]
    assert heard.grammatical == (False,)
    assert ot.parse(CV, L1, input="VCV").parses[0].structure == ".□V.CV."


@pytest.mark.parametrize(("input", "profiles"), [("VCVC", 9), ("VC", 8), ("CCVVC", 12)])
def test_contender_counts(input, profiles):
    assert len(np.unique(CV.tableaux(inputs=[input]).violations, axis=0)) == profiles


def test_twelve_languages_from_all_strings_up_to_length_five():
    assert len(CV.inputs) == 62
    counts = sorted(language.rankings for language in ot.typology(CV.tableaux()).languages)
    assert counts == [2, 6, 7, 7, 8, 8, 8, 9, 9, 16, 16, 24]


@pytest.mark.parametrize("input", [*SHORT, "VCVC", "CCVV", "VCCC"])
def test_parser_and_contenders_agree_with_enumeration_under_all_120_rankings(input):
    every = enumerated(input, len(input))
    can_win = Counter()
    for ranking in RANKINGS:
        best = most_harmonic(every, [[column] for column in ranking])
        can_win |= best
        assert summary(ot.parse(CV, hierarchy(ranking), input=input).parses) == best
    data = CV.tableaux(inputs=[input])
    assert summary(map(data.candidate, data.rows(0))) == can_win


def test_strata_pool_their_marks():
    random = np.random.default_rng(0)
    for input in SHORT * 5:
        strata = [s.tolist() for s in np.split(random.permutation(5), sorted(random.integers(0, 6, 2))) if len(s)]
        expected = most_harmonic(enumerated(input, len(input)), strata)
        assert summary(ot.parse(CV, hierarchy(strata), input=input).parses) == expected


@pytest.mark.parametrize("input", [*SHORT, "CCVC"])
def test_each_candidate_within_the_cap_is_listed_once(input):
    data = CV.tableaux(inputs=[input], max_insertions=3).complete()
    listed = [one for one in map(data.candidate, data.rows(0)) if one.structure.count("□") <= 3]
    assert summary(listed) == Counter(enumerated(input, 3))
    assert len(set(data.candidates)) == len(data.candidates)
    assert {re.sub("[^CV]", "", structure) for structure in data.candidates} == {input}
    assert "at most 3 insertions" in data.warnings[0]


def test_harmonic_grammar_has_the_same_23_languages_whatever_the_cap():
    for cap in (0, 1):
        assert len(ot.typology(CV.tableaux(max_length=4, max_insertions=cap), theory="hg").languages) == 23


def test_comprehension_inverts_production():
    for ranking in RANKINGS[::17]:
        produced = ot.parse(CV, hierarchy(ranking), inventory=True, max_length=4)
        for overt in ("CV", "VC", "CVCV", "∅"):
            understood = ot.parse(CV, hierarchy(ranking), overt=overt, all_inputs=True, max_length=4)
            expected = [parse[:3] for parse in produced.parses if parse.overt == overt.strip("∅")]
            assert sorted(parse[:3] for parse in understood.parses) == sorted(expected)


def test_edcd_learns_all_twelve_languages_from_every_total_ranking_within_theorem_72():
    plain, unseen = CV.tableaux(inputs=["V", "VC", "CVC", "CCV", "C"]), CV.tableaux(max_length=4)
    languages = ot.typology(plain).languages
    assert len(languages) == 12
    for language in languages:
        data = CV.tableaux([(plain.inputs[t], plain.candidates[rows[0]]) for t, rows in enumerate(language.winners)])
        target = language.grammar.probabilities(unseen) > 0
        learned = set()
        for ranking in RANKINGS:
            fit = ot.learn(data, "edcd", initial=hierarchy(ranking))
            assert fit.converged and fit.updates <= 5 * 4
            learned.add(tuple(fit.grammar.constraints))
        for order in learned:
            assert ((ot.Hierarchy(order).probabilities(unseen) > 0) == target).all()


def test_richness_of_the_base_needs_markedness_over_faithfulness():
    data = CV.tableaux([("CV", ".CV."), ("CVCV", ".CV.CV.")])

    def inventory(initial):
        return set(ot.parse(CV, ot.learn(data, "edcd", initial=initial).grammar, inventory=True).outputs)

    only_cv = inventory("markedness")
    assert all(re.fullmatch("(CV)*", form) for form in only_cv) and {"CV", "CVCV"} <= only_cv
    assert inventory("equal") >= {"CV", "CVCV", "V", "CVC"}


def test_ties_are_counted_where_they_are_too_many_to_list():
    parses = ot.parse(CV, L1, input="CCV" * 40)
    assert (parses.count, len(parses.parses)) == (2**40, 100)
    assert f"{2**40:,} parses" in parses.warnings[0]
    assert "at least" in ot.parse(CV, L1, input="CCV" * 60).warnings[0]


def test_a_long_input_needs_no_recursion_and_no_cap_on_insertions():
    assert ot.parse(CV, L1, input="V" * 3000).outputs == ("CV" * 3000,)


def test_a_system_and_its_tableaux_can_go_to_other_processes():
    data = pickle.loads(pickle.dumps(ot.example("cv").tableaux([("VC", "CV")])))
    assert data.complete().size() == CV.tableaux([("VC", "CV")]).complete().size()
