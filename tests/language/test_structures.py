import asyncio
import re
from collections import Counter

import pytest

import accord
from accord.language.model import Reply
from tests.language.scripted import signature, text_of, usual

YES_NO = ["yes", "no"]


def heard(model):
    """For each node, the nodes whose words are in its prompt."""
    return {node: re.findall("~0:(.*?)~", text) for node, text in model.prompts().items()}


@pytest.mark.parametrize("depth", range(5))
def test_each_node_of_a_tree_hears_its_two_children_and_a_level_runs_together(model, depth):
    answer = accord.ask("Why?", YES_NO, structure="tree", depth=depth)
    assert answer.calls == len(model.requests) == 2 ** (depth + 1) - 1
    for node, sources in heard(model).items():
        is_leaf = len(re.findall("tive", node)) == depth
        children = [f"{node}/{side}".lstrip("/") for side in ("positive", "negative")]
        assert sources == ([] if is_leaf else children)
    assert list(map(len, model.waves)) == [2**level for level in range(depth, -1, -1)]
    for node, text in model.prompts().items():
        assert ("positive side" in text) == node.endswith("positive")
        assert ("negative side" in text) == node.endswith("negative")


def test_only_the_adjudicator_reads_a_one_way_pool(model):
    accord.ask("Why?", YES_NO, structure="pool", size=5)
    members = [f"adviser {n}" for n in range(1, 6)]
    assert heard(model) == {"": members, **{member: [] for member in members}}
    assert list(map(len, model.waves)) == [5, 1]


def test_members_of_a_two_way_pool_read_what_came_before(model):
    accord.ask("Why?", YES_NO, structure="two-way-pool:3")
    members = [f"adviser {n}" for n in range(1, 4)]
    assert heard(model) == {"": members, **{m: members[:n] for n, m in enumerate(members)}}


def test_a_direct_message_in_a_dynamic_pool_reaches_only_its_recipient(model):
    whom = {"mingling 1/recipient": "3", "mingling 2/recipient": "nobody"}
    whom["mingling 3/recipient"] = "2"
    model.script = lambda request: whom.get(request.span.node) or usual(request)
    accord.ask("Why?", YES_NO, structure="dynamic-pool:3")
    board, sources = [f"adviser {n}" for n in (1, 2, 3)], heard(model)
    assert sources["final 1"] == board
    assert sources["final 2"] == [*board, "mingling 3/message"]
    assert sources["final 3"] == [*board, "mingling 1/message"]
    assert sources[""] == ["final 1", "final 2", "final 3"]
    assert "mingling 2/message" not in sources


@pytest.mark.parametrize("structure", ["tree", "pool", "two-way-pool", "vote"])
def test_structures_of_one_depth_make_equally_many_calls(model, structure):
    assert accord.ask("Why?", YES_NO, structure=structure, depth=3).calls == 15


@pytest.mark.parametrize("structure", ["tree:2", "pool:2", "two-way-pool:2", "dynamic-pool:2"])
@pytest.mark.parametrize(
    ("choices", "subject"),
    [
        (["no", "Yes"], 'answering "Yes"'),
        (["box", "bag"], 'answering "box"'),
        (["It is in the box.", "It is in the bag."], 'answering "A"'),
        (["1", "2", "3"], "the most obvious option"),
        (None, "the most obvious reply"),
    ],
)
def test_sub_agents_and_their_readers_know_what_a_side_is_on(model, structure, choices, subject):
    accord.ask("Why?", choices, structure=structure)
    *members, root = (each.prompt for each in model.requests if "mingling" not in each.span.node)
    sides = [re.search(f"argue (in favour of|against) {subject}", each.role) for each in members]
    assert Counter(side[1] for side in sides) == dict.fromkeys(
        ("in favour of", "against"), len(members) / 2
    )
    assert all(("naming it" in each.role) == ("obvious" in subject) for each in members)
    assert [note.partition(": ")[0] for note in root.notes] == [
        f"Note 1, in favour of {subject}",
        f"Note 2, against {subject}",
    ]


def test_a_lone_model_may_reason_first_and_takes_no_side(model):
    accord.ask("Why?", YES_NO, structure="cot")
    assert heard(model) == {"reasoning": [], "": ["reasoning"]}
    assert "step by step" in model.prompts()["reasoning"]
    assert not any("side" in text for text in model.prompts().values())


def test_each_voter_may_reason_first_and_hears_only_itself(model):
    answer = accord.ask("Why?", YES_NO, structure="vote:3/cot:1")
    for voter in ("voter 1", "voter 2", "voter 3"):
        assert heard(model)[voter] == [f"{voter}/level 2/reasoning"]
    assert sum(answer.events[-1].payload["votes"].values()) == 3


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_chain_of_thought_has_the_tokens_of_the_structures_of_its_depth(model, depth):
    model.script = lambda r: Reply(usual(r), 10, 1 if r.options else r.max_tokens)
    for structure in ("tree", "pool", "two-way-pool", "cot"):
        answer = accord.ask("Why?", YES_NO, structure=structure, depth=depth, advice_tokens=20)
        written = sum(event.payload["written"] for event in answer.events)
        assert written == 20 * (2 ** (depth + 1) - 2) + 1


def test_a_chain_of_thought_within_a_tree_keeps_its_side(model):
    accord.ask("Why?", YES_NO, structure="tree:1/cot:1")
    assert 'against answering "yes"' in model.prompts()["negative/level 2/reasoning"]


def test_a_vote_takes_the_majority_of_independent_draws(model):
    model.script = lambda request: Reply("", likelihoods=[0.45, 0.55])
    for seed in range(10):
        answer = accord.ask("Why?", YES_NO, structure="vote:9", seed=seed)
        ballots = Counter(e.payload["choice"] for e in answer.events if e.kind == "reply")
        assert len(ballots) == 2
        assert answer.answer == ballots.most_common(1)[0][0]
        assert answer.events[-1].payload == {"node": "", "votes": ballots, "tie": False}


def test_a_tie_is_drawn_and_said(model):
    model.script = lambda request: "yes" if request.span.node == "voter 1" else "no"
    answers = [accord.ask("Why?", YES_NO, structure="vote:2", seed=seed) for seed in range(12)]
    assert {answer.answer for answer in answers} == {"yes", "no"}
    assert all(answer.events[-1].payload["tie"] for answer in answers)


def test_a_vote_on_free_text_takes_the_most_typical(model):
    texts = iter(["cats purr", "dogs bark loudly", "dogs bark", "some dogs bark"])
    model.script = lambda request: next(texts)
    assert accord.ask("Who?", structure="vote:4").answer == "dogs bark"


@pytest.mark.parametrize(
    ("structure", "calls"),
    [
        ("tree:1/pool:4", 15),
        ("vote:3/tree:1", 9),
        ("tree:1/tree:1", 9),
        ("pool:1/pool:1/pool:1", 8),
    ],
)
def test_structures_nest_and_no_two_calls_share_a_seed(model, structure, calls):
    assert accord.ask("Why?", YES_NO, structure=structure).calls == calls
    assert len({request.own_seed for request in model.requests}) == calls
    assert len({request.span.node for request in model.requests}) == calls


def test_siblings_with_one_prompt_do_not_share_a_cached_answer(model):
    first = accord.ask("Why?", structure="pool:6")
    again = accord.ask("Why?", structure="pool:6")
    assert len(set(map(text_of, model.requests))) == 3
    assert len({event.payload["text"] for event in again.events}) == len(model.requests) == 7
    assert again.events == first.events
    accord.ask("Why?", structure="pool:6", seed=1)
    assert len(model.requests) == 14


def test_a_failed_sub_agent_is_counted_and_left_out(model):
    model.script = lambda request: "" if request.span.node == "negative" else usual(request)
    answer = accord.ask("Why?", YES_NO, depth=1)
    assert (answer.failures, answer.calls) == (1, 5)
    assert heard(model)[""] == ["positive"]


@pytest.mark.parametrize("structure", ["mono", "tree:1", "vote:3"])
def test_an_unusable_answer_is_an_error_and_never_a_default(model, structure):
    model.script = lambda request: "banana" if request.options else signature(request)
    with pytest.raises(accord.UnusableReplyError):
        accord.ask("Why?", YES_NO, structure=structure)


def test_a_draw_follows_the_likelihoods_at_the_temperature(model):
    model.script = lambda request: Reply("", likelihoods=[0.25, 0.75])
    with accord.model_policy(cache=False):
        answer = accord.ask("Why?", YES_NO, structure="vote:1000", temperature=0.5)
    assert answer.events[-1].payload["votes"]["no"] == pytest.approx(900, abs=30)


def test_it_can_be_asked_from_a_running_event_loop(model):
    async def notebook_cell():
        with accord.model_policy() as spent:
            accord.ask("Why?", depth=1)
        return spent.calls

    assert asyncio.run(notebook_cell()) == 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"structure": "tre"}, "Did you mean 'tree'"),
        ({"structure": "tree:x"}, "whole number"),
        ({"structure": "tree:11"}, "limit of tree:10"),
        ({"structure": "tree:9/tree:9"}, "1,046,529 calls"),
        ({"structure": "/".join(["pool"] * 5)}, "at most 4 deep"),
        ({"structure": "mono", "depth": 2}, "no further depth"),
        ({"structure": "tree", "size": 4}, "not a size"),
        ({"structure": "cot:201"}, "limit of cot:200"),
        ({"structure": "vote:0"}, "at least one"),
        ({"depth": 1, "size": 2}, "not both"),
        ({"depth": -1}, "--depth"),
        ({"model": "gpt-4"}, "openai:NAME"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(accord.InputError, match=cause) as caught:
        accord.ask("Why?", **settings)
    assert not str(caught.value).startswith("None")
