import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord.arguments import worlds
from accord.arguments.argument import checked
from accord.arguments.formulas import And, Atom, Not, Or, normal_form
from accord.arguments.parser import parse
from accord.arguments.vocabulary import vocabulary_of

SMALL = accord.load("queue-stack:transfer=2")
BUNDLES = {"nothing": (0, 0), "1 white": (1, 0), "1 black + 1 white": (1, 1), "3 black": (0, 3)}


def formulas(atoms):
    def larger(parts):
        several = st.lists(parts, min_size=2, max_size=3).map(tuple)
        return st.builds(Not, parts) | st.builds(And, several) | st.builds(Or, several)

    return st.recursive(atoms, larger, max_leaves=12)


GIFTS = st.builds(
    lambda seat, what, number: Atom("give", (str(seat), str(1 - seat), what, str(number))),
    st.integers(0, 1),
    st.sampled_from(list(BUNDLES)),
    st.sampled_from([1, 1, 1, 2]),
)


def holds(formula, deal):
    if isinstance(formula, Atom):
        seat, _, what, number = formula.arguments
        return number == "1" and deal[int(seat)] == BUNDLES[what]
    if isinstance(formula, Not):
        return not holds(formula.part, deal)
    return (all if isinstance(formula, And) else any)(holds(part, deal) for part in formula.parts)


def is_normal(formula):
    if isinstance(formula, And | Or):
        return all(is_normal(part) and type(part) is not type(formula) for part in formula.parts)
    return isinstance(formula, Atom) or isinstance(formula.part, Atom)


@given(formulas(GIFTS))
def test_interpretation_equals_the_truth_table(formula):
    deals, normal = SMALL.view(0).deals, normal_form(formula)
    expected = tuple(deal for deal in deals if holds(formula, deal))
    assert accord.interpret(str(formula), SMALL).deals == expected
    assert is_normal(normal)
    assert tuple(deal for deal in deals if holds(normal, deal)) == expected


@given(formulas(st.builds(Atom, st.just("is"), st.tuples(st.text(), st.text()))))
def test_printing_and_parsing_are_inverse(formula):
    assert parse(str(formula)) == formula


def test_precedence_and_spellings():
    a, b, c = (Atom("is", (name, "1")) for name in "abc")
    expected = Or((And((Not(a), b)), c))
    for text in ("not is(a,1) and is(b, 1) or is(c,1)", "\u00acIS( a ,1)\u2227is(b,1)\n|| is(c,1)"):
        assert parse(text) == expected


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("", 1),
        ("give(0, 1, 4 white, 1) and", 27),
        ("give(0, 1, 4 white, 1", 22),
        ("not (give(0,1,nothing,1)", 25),
        ("give(0,,nothing,1)", 8),
        ("give(0,1,nothing,1) give(1,0,nothing,1)", 21),
        ("and give(0,1,nothing,1)", 1),
        ("give 0", 6),
        ('is("open, 1)', 4),
        ('is("\\q", 1)', 4),
        ("(" * 5_000, 51),
        ("not " * 5_000, 201),
    ],
    ids=range(12),
)
def test_a_malformed_formula_names_its_position(text, position):
    with pytest.raises(accord.InputError, match=f"at character {position}:"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "domain", "message"),
    [
        ("give(0, 1, 4 whit, 1)", "queue-stack", "Did you mean 'white'"),
        ("give(0, 0, 4 white, 1)", "queue-stack", "seats 0 and 1"),
        ("give(0, 1, white, 1)", "queue-stack", "write the resources as"),
        ("give(0, 1, 4 white, soon)", "queue-stack", "whole number"),
        ("is(a, b)", "queue-stack", "write give"),
        ("is(color 0, 1)", "colored-trails", "Did you mean 'colour 0'"),
        ("is(colour 0, 99)", "colored-trails", "is never '99'"),
        ("is(a, b)" * 20_000, "colored-trails", "limit of 100,000"),
    ],
    ids=range(8),
)
def test_what_the_domain_lacks_is_refused(text, domain, message):
    with pytest.raises(accord.InputError, match=message):
        accord.interpret(text, domain)


@pytest.mark.parametrize(
    ("text", "purpose", "sentence"),
    [
        (
            "not give(0,1,4 white,13) and not give(0,1,5 white,13) and not give(0,1,6 white,13)",
            "justification",
            "I can carry out no deal in which I give you 4 white, 5 white or 6 white in round 13.",
        ),
        (
            "not give(1, 0, 4 white, 7)",
            "critique",
            "I will agree to no deal in which you give me 4 white in round 7.",
        ),
        (
            "give(1,0,1 black,1) and (not give(0,1,nothing,1) or give(1,0,2 black,2))",
            None,
            "I will agree only to deals in which you give me 1 black in round 1, and (I do not "
            "give you nothing in round 1, or you give me 2 black in round 2).",
        ),
    ],
)
def test_an_argument_reads_as_a_sentence(text, purpose, sentence):
    assert checked(text, SMALL.view(0).vocabulary, 0, purpose).sentence == sentence


def test_an_argument_about_a_share_uses_the_words_that_people_see():
    view = accord.load("colored-trails", 2).view(0)
    pool, vocabulary = view.splits.pool[1], vocabulary_of(view)
    sentences = [checked("not is(colour 1, 0)", vocabulary, n).sentence for n in (0, 1, None)]
    assert [each.partition("no deal in which ")[2] for each in sentences] == [
        *("I get 0 blue.", f"I get {pool} blue.", "seat 0 gets 0 blue.")
    ]


def test_the_sets_kept_for_an_issue_with_many_values_are_bounded(monkeypatch):
    monkeypatch.setattr(worlds, "_MOST_KEPT_BITS", 1000)
    many = worlds.Worlds(np.arange(100)[:, None], None)
    assert [many.with_term((0, code)) for code in range(100)] == [1 << n for n in range(100)]
    assert len(many._by_term) <= 11
    assert [many.first_with((0, code)) for code in (0, 7, 200)] == [0, 7, 100]


@pytest.mark.parametrize("written", ["0.3", ".30", "3e-1", "0.30000000000000004"])
def test_a_number_matches_however_it_is_written(written):
    profiles = {name: {"points": {"x": {"ends": [0, 1]}}} for name in "ab"}
    domain = accord.issue_domain({"x": {"real": [0, 1], "steps": 11}}, profiles)
    assert accord.interpret(f"is(x, {written})", domain).deals == ({"x": pytest.approx(0.3)},)
    for other in ("0.31", "nan", "inf"):
        with pytest.raises(accord.InputError, match="is never"):
            accord.interpret(f"is(x, {other})", domain)


def test_without_a_speaker_the_seats_are_named():
    sentence = accord.interpret("not give(0, 1, 4 white, 1)").sentence
    assert sentence == "I will agree to no deal in which seat 0 gives 4 white to seat 1 in round 1."
