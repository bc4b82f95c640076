"""What each action needs and what it changes, after LIGHT's 2019 engine, without sizes or locks.

An action is refused only for a fact that the graph holds, never for one that it lacks.
"""

from typing import NamedTuple

from accord.dialogue.graph import Edge, Operation, Relation
from accord.dialogue.world.state import State

RECEPTACLE = ("container", "surface")
TRAIT_NEEDED = {"wear": "wearable", "wield": "weapon", "eat": "food", "drink": "drink"}
_LACKING = {"wear": "wearable", "wield": "a weapon", "eat": "food", "drink": "a drink"}
_HELD_AFTER = {
    **dict.fromkeys(("get", "steal", "remove"), Relation.CARRYING),
    **{"wear": Relation.WEARING, "wield": Relation.WIELDING},
}


class Action(NamedTuple):
    """Its arguments are the names of nodes."""

    actor: str
    verb: str
    target: str
    other: str | None = None
    """The container of `get` and `put`, or the agent of `give` and `steal`."""


def obstacle(state: State, action: Action) -> str | None:
    """The first precondition that fails, in words."""
    actor, verb, target, other = action
    if actor in (target, other):
        link = {"give": " to", "steal": " from"}.get(verb, "")
        return f"{actor} cannot {verb}{link} themselves"
    if verb in ("hug", "hit"):
        return None
    if target not in state.holder:
        return f"{target} has been consumed"
    if verb == "get":
        return _not_gettable(state, action)
    if verb == "remove":
        return _not_equipped(state, actor, target)
    if reason := _not_loose(state, other if other and verb == "steal" else actor, target):
        return reason
    if other and verb == "put":
        return _cannot_contain(state, actor, other, target)
    if verb in TRAIT_NEEDED and not state.may_be(target, TRAIT_NEEDED[verb]):
        return f"{target} is not {_LACKING[verb]}"
    return None


def _not_gettable(state: State, action: Action) -> str | None:
    actor, _, thing, container = action
    if state.holder[thing] == actor:
        return f"{actor} already has {thing}"
    if container and state.holder[thing] != container:
        if not state.is_unplaced(thing):
            return f"{thing} is not in {container}"
        if reason := _cannot_contain(state, actor, container, thing):
            return reason
    if not state.may_be(thing, "gettable"):
        return f"{thing} cannot be picked up"
    return _out_of_reach(state, actor, thing)


def _out_of_reach(state: State, actor: str, thing: str) -> str | None:
    keeper = state.keeper(thing)
    return None if keeper in (None, actor) else f"{keeper} has {thing}"


def _not_loose(state: State, agent: str, thing: str) -> str | None:
    if state.is_unplaced(thing):
        return None
    if state.holder[thing] != agent:
        return f"{agent} is not carrying {thing}"
    relation = state.placing[thing].relation
    return None if relation is Relation.CARRYING else f"{agent} is {relation.name.lower()} {thing}"


def _not_equipped(state: State, agent: str, thing: str) -> str | None:
    equipped = state.holder[thing] == agent and state.placing[thing].relation != Relation.CARRYING
    if equipped or state.is_unplaced(thing):
        return None
    return f"{agent} is not wearing or wielding {thing}"


def _cannot_contain(state: State, actor: str, container: str, thing: str) -> str | None:
    if container == thing:
        return f"{thing} cannot be inside itself"
    if container not in state.holder:
        return f"{container} has been consumed"
    if not state.may_be(container, *RECEPTACLE):
        return f"{container} is not a container or a surface"
    if thing in state.around(container):
        return f"{container} is inside {thing}"
    return _out_of_reach(state, actor, container)


def effects(state: State, action: Action) -> tuple[Operation, ...]:
    actor, verb, thing, other = action
    if verb in ("hug", "hit"):
        return ()
    if verb in ("eat", "drink"):
        # What was inside would otherwise be nowhere.
        spilt = [Edge(inner, state.room, Relation.IN) for inner in state.contents(thing)]
        spilling = (step for edge in spilt for step in move(state, edge.source, edge))
        return (*move(state, thing, None), *spilling)
    if verb in _HELD_AFTER:
        return move(state, thing, Edge(actor, thing, _HELD_AFTER[verb]))
    if other and verb == "give":
        return move(state, thing, Edge(other, thing, Relation.CARRYING))
    return move(state, thing, Edge(thing, other or state.room, Relation.IN))


def move(state: State, thing: str, placing: Edge | None) -> tuple[Operation, ...]:
    """Every change of place goes through here, which keeps each thing in one place."""
    old = state.placing.get(thing)
    return (
        *([Operation("DEL", old)] if old else []),
        *([Operation("ADD", placing)] if placing else []),
    )
