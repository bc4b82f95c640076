"""The mask and the operations against the plain rules, over random play."""

import random
from collections import Counter

import pytest

from accord.dialogue.graph import Kind, Relation
from accord.dialogue.scene import Character, Scene, Thing
from accord.dialogue.world.actions import candidates, operations, refusal, witness
from accord.dialogue.world.first_graph import first_graph
from accord.dialogue.world.rooms import read_rooms
from accord.dialogue.world.state import UNKNOWN_PLACE
from tests.reference import light_rules as rules

VERBS = {"get", "drop", "put", "give", "steal", "wear", "wield", "remove", "eat", "drink"}
VERBS |= {"hug", "hit"}
TRAITS = ["gettable", "container", "surface", "food", "drink", "wearable", "weapon"]
NAMES = ["key to the cellar", "ship in a bottle", "letter from home", "cup of ale", "Pie", "boots"]
NAMES += ["meat on the bone", "bottle", "key", "chest", "sword", "cellar"]


def whereabouts(graph):
    """Read straight from the edges, checking that no thing is in two places or in itself."""
    places = {name: [] for name, node in graph.nodes.items() if node.kind is Kind.OBJECT}
    for source, target, relation in graph.edges:
        if relation in (Relation.CARRYING, Relation.WEARING, Relation.WIELDING):
            places[target].append((relation.name.lower(), source))
        elif relation is Relation.IN and source in places:
            outside = rules.UNKNOWN if target == UNKNOWN_PLACE else rules.ROOM
            places[source].append(("in", target) if target in places else outside)
    assert all(len(found) <= 1 for found in places.values()), places
    at = {name: found[0] if found else rules.GONE for name, found in places.items()}
    for name, place in at.items():
        passed = {name}
        while place[0] == "in":
            assert place[1] not in passed
            passed.add(place[1])
            place = at[place[1]]
            assert place != rules.GONE
    return at


def plain_world(graph):
    at = whereabouts(graph)
    return {
        "agents": [name for name, node in graph.nodes.items() if node.kind is Kind.AGENT],
        "label": {name: graph.nodes[name].text for name in at},
        "traits": {name: graph.nodes[name].traits for name in at},
        "at": at,
    }


def play_both(scene, steps, rng):
    """Compare every action at every step, and return the verbs that were played."""
    graph = first_graph(scene)
    world = plain_world(graph)
    assert rules.GONE not in world["at"].values()
    actions = list(rules.every_action(world))
    texts = {text for text, *_ in actions}
    actors = world["agents"][:2]
    played = Counter()
    for _ in range(steps):
        actor = rng.choice(actors)
        # Of two things with one name, the first that fits is meant.
        legal = {}
        for text, *action in actions:
            if rules.allowed(world, actor, *action):
                legal.setdefault(text, action)
        assert {text for text in texts if refusal(graph, actor, text) is None} == set(legal), scene
        assert set(legal) <= set(candidates(graph, actor))
        if not legal:
            break
        verb = rng.choice(sorted({action[0] for action in legal.values()}))
        text = rng.choice([text for text, action in legal.items() if action[0] == verb])
        after = graph.apply(operations(graph, actor, text))
        assert witness(graph, actor, text) == after
        graph = after
        rules.perform(world, actor, *legal[text])
        assert whereabouts(graph) == world["at"], text
        played[verb] += 1
    return played


def made_up_scene(rng):
    names = rng.sample(NAMES, 6)
    things = [
        Thing(
            name=name,
            traits=None if rng.random() < 0.2 else {t for t in TRAITS if rng.random() < 0.55},
            inside=rng.choice(names[:index]) if index and rng.random() < 0.3 else None,
        )
        for index, name in enumerate(names)
    ]
    characters = [
        Character(
            name=name,
            carrying=rng.sample(names, rng.randrange(2)),
            wearing=rng.sample(names, rng.randrange(2)),
            wielding=rng.sample(names, rng.randrange(2)),
        )
        for name in ("heir to the throne", "guard", "guards")
    ]
    known = rng.random() < 0.7
    return Scene(name="Hall", characters=characters, things=things, holdings_known=known)


def test_the_mask_is_the_plain_rules_in_made_up_scenes():
    rng = random.Random(0)
    played = sum((play_both(made_up_scene(rng), 25, rng) for _ in range(30)), Counter())
    assert set(played) == VERBS


@pytest.fixture(scope="module")
def rooms(corpus):
    return read_rooms(corpus / "light")


def test_every_room_of_light_builds_a_graph(rooms):
    assert len(rooms) == 661
    for room in rooms:
        graph = first_graph(room, room.characters[0].name)
        world = plain_world(graph)
        assert world["agents"] == [character.name for character in room.characters]
        assert rules.GONE not in world["at"].values()
        assert all({edge.source, edge.target} <= graph.nodes.keys() for edge in graph.edges)


def test_the_mask_is_the_plain_rules_in_the_rooms_of_light(rooms):
    rng = random.Random(0)
    played = sum((play_both(room, 10, rng) for room in rng.sample(rooms, 60)), Counter())
    assert set(played) == VERBS


def test_whatever_is_witnessed_leaves_each_thing_in_one_place():
    rng = random.Random(1)
    for _ in range(20):
        graph = first_graph(made_up_scene(rng))
        for _ in range(40):
            world = plain_world(graph)
            world["agents"].append("thief")
            world["label"]["new"] = rng.choice(["a lantern", "guard", "Hall", "the", "?"])
            text = rng.choice([text for text, *_ in rules.every_action(world)])
            after = witness(graph, rng.choice(world["agents"]), text)
            assert list(after.nodes)[: len(graph.nodes)] == list(graph.nodes)
            gone = {name for name, place in whereabouts(after).items() if place == rules.GONE}
            if not text.startswith(("eat", "drink")):
                assert all(world["at"][name] == rules.GONE for name in gone)
            graph = after
