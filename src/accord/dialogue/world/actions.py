"""Actions as text: their operations, the action mask, and what an onlooker concludes."""

from collections.abc import Iterator
from itertools import product

from accord.core.errors import InputError, quote
from accord.dialogue.graph import Edge, Graph, Kind, Node, Operation, Relation
from accord.dialogue.world.commands import Reading, readings, why_unreadable, written
from accord.dialogue.world.names import unused, without_article
from accord.dialogue.world.rules import Action, effects, move, obstacle
from accord.dialogue.world.state import State, state_of

_ONE_THING = ("get", "drop", "wear", "wield", "remove", "eat", "drink")


class RefusedActionError(InputError):
    """The graph rules the action out. The message is the mask's reason."""


def refusal(graph: Graph, actor: str, text: str) -> str | None:
    """The action mask: why the actor cannot do this, or None if nothing known prevents it."""
    verdict = _judge(state_of(graph), actor, text)
    return verdict if isinstance(verdict, str) else None


def operations(graph: Graph, actor: str, text: str) -> tuple[Operation, ...]:
    state = state_of(graph)
    verdict = _judge(state, actor, text)
    if isinstance(verdict, str):
        raise RefusedActionError(verdict)
    return effects(state, verdict)


def _judge(state: State, actor: str, text: str) -> Action | str:
    """The first meaning of the text that is allowed, or else why the first is not."""
    if not state.is_a(actor, Kind.AGENT):
        return f"there is nobody called {quote(actor)} here"
    ways = readings(text)
    if not ways:
        return why_unreadable(text)
    first_reason = None
    for reading in ways:
        for names in product(*map(state.named, reading.phrases, reading.kinds)):
            action = Action(actor, reading.verb, *names)
            reason = obstacle(state, action)
            if reason is None:
                return action
            first_reason = first_reason or reason
    return first_reason or _why_unnamed(state, _likeliest(state, ways))


def _likeliest(state: State, ways: tuple[Reading, ...]) -> Reading:
    """The reading with most of its names known. A tie goes to the last link."""

    def known(reading: Reading) -> tuple[bool, int]:
        found = [bool(names) for names in map(state.named, reading.phrases, reading.kinds)]
        return all(found), sum(found)

    return max(reversed(ways), key=known)


def _why_unnamed(state: State, reading: Reading) -> str:
    arguments = zip(reading.phrases, reading.kinds, strict=True)
    phrase, kind = next(argument for argument in arguments if not state.named(*argument))
    if mistaken := state.named(phrase, _other_kind(kind)):
        return f"{mistaken[0]} is not {'a character' if kind is Kind.AGENT else 'a thing'}"
    return f"there is {'nobody' if kind is Kind.AGENT else 'nothing'} called {quote(phrase)} here"


def _other_kind(kind: Kind) -> Kind:
    return Kind.OBJECT if kind is Kind.AGENT else Kind.AGENT


def witness(graph: Graph, actor: str, text: str) -> Graph:
    """The graph after an action that was seen to happen, whatever the graph had thought of it."""
    state = state_of(graph)
    verdict = _judge(state, actor, text)
    if isinstance(verdict, Action):
        return graph.apply(effects(state, verdict))
    ways = readings(text)
    if not ways:
        return graph
    reading = _likeliest(state, ways)
    mentions = [(actor, Kind.AGENT), *zip(reading.phrases, reading.kinds, strict=True)]
    if any(
        not state.named(phrase, kind) and state.named(phrase, _other_kind(kind))
        for phrase, kind in mentions
    ):
        # Such as picking up a character: no edge can say that.
        return graph
    names = []
    for phrase, kind in mentions:
        graph, name = _introduce(graph, phrase, kind)
        names.append(name)
    return _force(graph, Action(names[0], reading.verb, *names[1:]))


def _introduce(graph: Graph, phrase: str, kind: Kind) -> tuple[Graph, str]:
    """The node that the phrase names, which is added to the room if it is new or was consumed."""
    if not state_of(graph).room:
        graph = graph.with_nodes([Node(unused("here", graph.nodes), Kind.PLACE, "here")])
    state = state_of(graph)
    known = state.named(phrase, kind)
    if placed := [name for name in known if name in state.holder]:
        return graph, placed[0]
    if known:
        name = known[0]
    else:
        text = without_article(phrase.rstrip(".!")) or phrase
        name = unused(text, graph.nodes)
        graph = graph.with_nodes([Node(name, kind, text)])
    return graph.apply([Operation("ADD", Edge(name, state.room, Relation.IN))]), name


def _force(graph: Graph, action: Action) -> Graph:
    state = state_of(graph)
    _, verb, thing, container = action
    if container and verb == "put":
        if container == thing:
            return graph
        if thing in state.around(container):
            graph = graph.apply(move(state, container, Edge(container, state.room, Relation.IN)))
    return graph.apply(effects(state_of(graph), action))


def candidates(graph: Graph, actor: str) -> list[str]:
    """Every verb with every argument of the right kind, whether or not the mask allows it.

    Pairs of things would outnumber all the rest, so `put` is listed only for what the actor may
    hold, as in LIGHT's lists with affordances off, and `get ... from` for where a thing may be.
    """
    nodes = graph.nodes
    texts = (
        written(verb, *(nodes[name].text for name in names))
        for verb, *names in _combinations(state_of(graph), actor)
    )
    return list(dict.fromkeys(texts))


def _combinations(state: State, actor: str) -> Iterator[tuple[str, ...]]:
    others = [agent for agent in state.agents if agent != actor]
    for thing in state.things:
        yield from ((verb, thing) for verb in _ONE_THING)
        yield from ((verb, thing, agent) for agent in others for verb in ("give", "steal"))
        holder, unplaced = state.holder.get(thing), state.is_unplaced(thing)
        for container in state.things:
            if container != thing and (unplaced or holder == actor):
                yield "put", thing, container
            if container != thing and (unplaced or holder == container):
                yield "get", thing, container
    yield from ((verb, agent) for agent in others for verb in ("hug", "hit"))
