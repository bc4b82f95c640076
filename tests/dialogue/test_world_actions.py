import pytest

from accord.core.errors import InputError
from accord.dialogue.graph import Edge, Graph, Kind, Relation
from accord.dialogue.scene import Character, Scene, Thing
from accord.dialogue.world.actions import candidates, operations, refusal, witness
from accord.dialogue.world.first_graph import first_graph

HALL = Scene(
    name="Hall",
    characters=[
        Character(name="King", carrying=["scepter", "bag", "pie", "knives"], wearing=["crown"]),
        Character(name="servant", carrying=["key to the cellar", "purse"], wielding=["broom"]),
    ],
    things=[
        Thing(name="a scepter", traits={"gettable", "weapon"}),
        Thing(name="bag", traits={"gettable", "container"}),
        Thing(name="box", traits={"gettable", "container"}, inside="bag"),
        Thing(name="pie", traits={"gettable", "food"}),
        Thing(name="purse", traits={"gettable", "container"}),
        Thing(name="coin", traits={"gettable"}, inside="purse"),
        Thing(name="oak table", traits={"surface"}),
        Thing(name="ship in a bottle", traits={"gettable"}, inside="oak table"),
    ],
)
GRAPH = first_graph(HALL)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("give scepter to servant", "DEL(King, scepter, carries) ADD(servant, scepter, carries)"),
        (
            "GIVE a Knife to the Servants.",
            "DEL(King, knives, carries) ADD(servant, knives, carries)",
        ),
        ("put pies onto the table", "DEL(King, pie, carries) ADD(pie, oak table, is in)"),
        ("get boxes", "DEL(box, bag, is in) ADD(King, box, carries)"),
        ("remove crown", "DEL(King, crown, wears) ADD(King, crown, carries)"),
        ("eat pie", "DEL(King, pie, carries)"),
        ("hug servant", ""),
    ],
)
def test_operations(text, expected):
    assert " ".join(map(str, operations(GRAPH, "King", text))) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("get oak table", "oak table cannot be picked up"),
        ("get pie", "King already has pie"),
        ("get coin", "servant has coin"),
        ("get ship in a bottle from bag", "ship in a bottle is not in bag"),
        ("drop crown", "King is wearing crown"),
        ("give key to the cellar to servant", "King is not carrying key to the cellar"),
        ("put bag in bag", "bag cannot be inside itself"),
        ("put bag in box", "box is inside bag"),
        ("put pie in scepter", "scepter is not a container or a surface"),
        ("steal broom from servant", "servant is wielding broom"),
        ("remove pie", "King is not wearing or wielding pie"),
        ("eat scepter", "scepter is not food"),
        ("give pie to king", "King cannot give to themselves"),
        ("hit king", "King cannot hit themselves"),
        ("hug bag", "bag is not a character"),
        ("get servant", "servant is not a thing"),
        ("give key to the cellar to Bob", "there is nobody called 'Bob' here"),
        ("eat moon", "there is nothing called 'moon' here"),
        ("give pie", "write it as: give SOMETHING to SOMEONE"),
        ("get" + " pie" * 101, "an action has at most 100 words"),
    ],
)
def test_each_refusal_has_its_reason(text, reason):
    assert refusal(GRAPH, "King", text) == reason
    with pytest.raises(InputError) as raised:
        operations(GRAPH, "King", text)
    assert str(raised.value) == reason


@pytest.mark.parametrize("text", ["", "  ", "Good morning!", "get", "put pie in"])
def test_text_that_is_no_action_is_refused_and_changes_nothing(text):
    assert refusal(GRAPH, "King", text)
    assert witness(GRAPH, "King", text) == GRAPH


def test_an_absent_actor_is_refused():
    assert refusal(GRAPH, "Queen", "hug King") == "there is nobody called 'Queen' here"


def test_a_consumed_thing_is_gone():
    assert refusal(witness(GRAPH, "King", "eat pie"), "King", "get pie") == "pie has been consumed"


def test_the_mask_refuses_only_on_what_is_known():
    things = [Thing(name="a loaf"), Thing(name="an anvil", traits={"surface"})]
    characters = [Character(name="A"), Character(name="B")]
    graph = first_graph(
        Scene(name="Forge", characters=characters, things=things, holdings_known=False)
    )
    for text in ("get loaf", "eat loaf", "remove loaf", "steal loaf from B", "get loaf from anvil"):
        assert refusal(graph, "A", text) is None
    assert refusal(graph, "A", "eat anvil") == "anvil is not food"
    assert refusal(witness(graph, "B", "get loaf"), "A", "eat loaf") == "A is not carrying loaf"


def test_witnessing_adds_what_the_scene_did_not_list():
    graph = first_graph(Scene(name="Cell", characters=[Character(name="Fairy")]))
    for text in ("Get a lantern", "Put lantern in small bed", "Give bucket to the witch"):
        graph = witness(graph, "Fairy", text)
    assert list(graph.nodes) == ["Cell", "Fairy", "lantern", "small bed", "bucket", "witch"]
    assert graph.nodes["witch"].kind is Kind.AGENT
    assert set(map(str, graph.edges)) == {
        *("Fairy is in Cell", "witch is in Cell", "small bed is in Cell"),
        *("lantern is in small bed", "witch carries bucket"),
    }


def test_witnessing_overrules_the_graph():
    graph = witness(GRAPH, "King", "put bag in box")
    assert {"bag is in box", "box is in Hall"} <= set(map(str, graph.edges))
    graph = witness(GRAPH, "King", "wear broom")
    assert graph.edges ^ GRAPH.edges == {
        Edge("King", "broom", Relation.WEARING),
        Edge("servant", "broom", Relation.WIELDING),
    }
    assert Edge("A", "key", Relation.CARRYING) in witness(Graph(), "A", "get key").edges


def test_candidates_ignore_preconditions():
    found = candidates(GRAPH, "King")
    assert len(found) == len(set(found))
    assert {"eat scepter", "drop coin", "put pie in crown", "get coin from purse"} <= set(found)
