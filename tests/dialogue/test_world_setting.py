import pytest

from accord.core.errors import InputError
from accord.dialogue.graph import Kind
from accord.dialogue.scene import Character, Scene, Thing
from accord.dialogue.world.first_graph import first_graph, node_of
from accord.dialogue.world.names import stem

COOK = Character(name="cook")


def facts(description="", things=(), characters=(COOK,), **fields):
    """Where each thing is."""
    scene = Scene(
        name="Hall", description=description, characters=characters, things=things, **fields
    )
    graph = first_graph(scene)
    return {
        str(edge)
        for edge in graph.edges
        if Kind.OBJECT in (graph.nodes[edge.source].kind, graph.nodes[edge.target].kind)
    }


def test_a_seat_sees_only_its_own_persona_and_priorities():
    goods = ["Food", "Water", "Firewood"]
    scene = Scene(
        name="Camp",
        description="It is cold.",
        characters=[
            Character(name="the First", persona="I hike.", priorities=goods),
            Character(name="second", persona="I fish.", priorities=goods[::-1]),
        ],
        things=[Thing(name=name, description=f"Packed {name}.") for name in goods],
    )
    whole, mind = first_graph(scene), first_graph(scene, "second")
    assert {str(edge) for edge in whole.edges - mind.edges} == {
        "the First has the persona persona of the First",
        "the First needs most Food",
        "the First needs second Water",
        "the First needs least Firewood",
    }
    assert "second needs most Firewood" in map(str, mind.edges)
    assert {node.text for node in mind.nodes.values()} == {
        *("Camp", "It is cold.", "the First", "second", "I fish.", *goods),
        *(f"Packed {name}." for name in goods),
    }
    with pytest.raises(InputError, match="Did you mean 'second'"):
        first_graph(scene, "secnd")


@pytest.mark.parametrize(
    ("one", "many"),
    [
        *[("axe", "axes"), ("box", "boxes"), ("knife", "knives"), ("shelf", "shelves")],
        *[("berry", "berries"), ("pie", "pies"), ("torch", "torches"), ("glass", "glasses")],
        *[("potato", "potatoes"), ("shoe", "shoes"), ("horse", "horses"), ("mouse", "mice")],
        *[("a fisherman", "the Fishermen"), ("cup of ale", "cups of ale"), ("glove", "gloves")],
    ],
)
def test_number_does_not_matter(one, many):
    assert stem(one) == stem(many)


def test_phrases_name_nodes():
    names = ["an a basket", "a Crab", "old jug of water", "red key", "blue key", "coin", "coins"]
    graph = first_graph(
        Scene(name="Hall", characters=[COOK], things=[Thing(name=name) for name in names])
    )
    expected = {
        **{"The Baskets": "basket", "crab": "Crab", "a jug": "old jug of water", "key": None},
        **{"a coin": "coin", "the coins": "coins", "COOKS": "cook", "the hall": "Hall", "": None},
    }
    assert {words: node_of(graph, words) for words in expected} == expected


def test_duplicates_merge_but_each_holder_has_their_own():
    things = [Thing(name="a sword"), Thing(name="Sword"), Thing(name="a hat")]
    characters = [
        Character(name="cook", wielding=["the sword"], carrying=["hat"], wearing=["hat"]),
        Character(name="maid", carrying=["a sword", "a mop"]),
    ]
    assert facts(things=things, characters=characters) == {
        *("cook wields sword", "cook wears hat", "maid carries sword (2)", "maid carries mop")
    }


def test_things_named_like_a_character_or_the_place():
    things = [Thing(name="a cook"), Thing(name="Hall"), Thing(name="fish")]
    characters = [Character(name="cook", carrying=["fish"]), Character(name="fish")]
    assert facts(things=things, characters=characters) == {
        *("Hall is in Hall (2)", "cook carries fish (2)")
    }


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        ({"bag": "box", "box": "bag"}, "'box' is inside 'bag', and so inside itself"),
        ({"bag": "bag"}, "inside itself"),
        ({"bag": "chets", "chest": None}, "not one of the things. Did you mean 'chest'"),
    ],
)
def test_impossible_containment_is_an_error(inside, message):
    with pytest.raises(InputError, match=f"Scene 'Hall'.*{message}"):
        facts(things=[Thing(name=name, inside=outer) for name, outer in inside.items()])


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("A lantern stands on the table. It is lit.", "lantern>table table>"),
        (
            "A lantern stands on the table. It holds a candle.",
            "lantern>table table> candle>lantern",
        ),
        ("A key lies on the table. On it is a book.", "key>table book>table table>"),
        ("You see a chest with coins in it.", "coins>chest chest>"),
        ("There is a chest in the corner. Inside it is a key.", "key>chest chest>"),
        ("There's a chest, and inside it is a key.", "key>chest chest>"),
        ("There is a desk. A quill lies on it.", "quill>desk desk>"),
        ("There is a lamp. It stands on top of a shelf.", "lamp>shelf shelf>"),
        ("Barrels line the wall. In them are apples.", "apples>barrels barrels>"),
        ("A chest gleams here. It contains a ring.", "ring>chest chest>"),
        ("Barrels line the wall. In it are apples.", ""),
        ("On the shelf are a cup, a map and two keys.", "cup>shelf map>shelf keys>shelf shelf>"),
        ("A basket full of eggs sits here.", "eggs>basket basket>"),
        (
            "A pile of coins lies in the chests. A key is in the chest.",
            "coins>chests key>chests chests>",
        ),
        ("A zither lies on the bench.", "zither>bench bench>"),
        ("The maids keep swords in the chest.", "swords>chest chest>"),
        ("A cat sits on the bench. A cook sits on the stool.", "stool>"),
        ("There is no key in the chest. A crown was once on the table.", ""),
        ("The rug beside the bed is on the table.", ""),
        ("The box is in the bag. The bag is in the box.", "box>bag bag>"),
    ],
)
def test_the_description_places_things(description, expected):
    pairs = (pair.split(">") for pair in expected.split())
    assert facts(description) == {f"{thing} is in {holder or 'Hall'}" for thing, holder in pairs}


def test_the_description_speaks_of_the_recorded_things():
    things = [Thing(name="an oak table"), Thing(name="a Gong")]
    assert facts("Gongs rest on the table. A map is on a stone table.", things) == {
        *("Gong is in oak table", "oak table is in Hall"),
        *("map is in stone table", "stone table is in Hall"),
    }


def test_records_win_over_the_description():
    description = "A sword and a key lie on the table. A cup is on the bed."
    things = [Thing(name="key", inside="bag"), Thing(name="bag"), Thing(name="table")]
    things += [Thing(name="cup"), Thing(name="bed", traits=set())]
    characters = [Character(name="cook", wielding=["sword"])]
    assert facts(description, things, characters) == facts("", things, characters)


def test_unknown_holdings_stay_unknown():
    things = [Thing(name="cup"), Thing(name="table")]
    assert facts("A cup is on the table.", things, holdings_known=False) == {
        *("cup is in somewhere unknown", "table is in somewhere unknown")
    }
