"""How the characters of generated play behave: each answers what the other has just done.

The chances are set by what seems plausible, and have not been fitted to any data or model.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from accord.dialogue.dialogues import EMOTES, DialogueTurn
from accord.dialogue.graph import Graph
from accord.dialogue.scene import Scene
from accord.dialogue.world.actions import operations
from accord.dialogue.world.commands import written
from accord.dialogue.world.first_graph import first_graph
from accord.dialogue.world.rules import RECEPTACLE, TRAIT_NEEDED, Action, obstacle
from accord.dialogue.world.state import State, state_of

_Choice = TypeVar("_Choice")

CHANCE_TO_COMPLY = 0.7
CHANCE_TO_REACT = 0.6
CHANCE_TO_USE = 0.5
CHANCE_TO_EMOTE = 0.5
CHANCE_OF_ANY_EMOTE = 0.15
OWN_MOVES = {"ask": 0.4, "act": 0.35, "remark": 0.25}
VERB_WEIGHTS = {
    **{"get": 4, "drop": 1, "put": 2, "give": 2, "steal": 1, "wear": 2, "wield": 2},
    **{"remove": 1, "eat": 3, "drink": 3, "hug": 1, "hit": 1},
}
REACTIONS = {"hit": "hit", "steal": "hit", "insult": "hit", "hug": "hug", "praise": "hug"}
FEELINGS = {
    "hit": ("scream", "cry", "groan", "growl"),
    "steal": ("gasp", "growl", "frown"),
    "insult": ("frown", "pout", "growl"),
    "decline": ("sigh", "pout", "shrug"),
    "give": ("smile", "grin", "nod"),
    "hug": ("blush", "smile"),
    "praise": ("blush", "grin", "wink"),
    "joke": ("laugh", "grin", "groan"),
    "greet": ("wave", "nod", "smile"),
    "news": ("dance", "applaud", "smile"),
    "ramble": ("yawn", "ponder", "nudge"),
    "ask": ("ponder", "nod", "shrug"),
    "wield": ("gasp", "stare"),
    "wear": ("applaud", "stare"),
}
_OTHER_FEELINGS = ("stare", "nod", "shrug", "ponder")
_REMARKS = {
    "greet": ("Good day to you.", "Well met, {other}.", "I did not expect company here."),
    "praise": ("You are the best company I know.", "How well you look today, {other}!"),
    "insult": ("You are a fool, {other}.", "I have met turnips with more wit than you."),
    "joke": ("My horse reads better than I do.", "I once lost a race to a gatepost."),
    "news": ("The war is over at last!", "There is to be a feast tonight!"),
    "ramble": ("It rained on Monday, and then it rained again.", "Let me list my cousins."),
}
_DECLINES = ("No, I would rather not.", "Not today.", "Ask me something else.")
_REQUESTS = {
    "get": ("Would you pick up the {0}?", "Go and fetch the {0}."),
    "drop": ("Let go of the {0}.", "Leave the {0} on the ground."),
    "put": ("The {0} should go with the {1}.", "Stow the {0} in the {1}, please."),
    "give": ("May I have the {0}?", "I could use the {0}, if you can spare it."),
    "steal": ("You will never get the {0} off me.", "Just try to take the {0} from me."),
    "wear": ("Try on the {0}.", "The {0} would suit you."),
    "wield": ("Arm yourself with the {0}!", "Hold the {0} ready."),
    "remove": ("You can do without the {0} now.", "Take off the {0}."),
    "eat": ("You look hungry. Try the {0}.", "Have a bite of the {0}."),
    "drink": ("You look thirsty. Try the {0}.", "Have a sip of the {0}."),
    "hug": ("I need some comfort.", "Come here, my friend."),
    "hit": ("Strike me if you dare.", "Come on, fight me!"),
}


class _Move(NamedTuple):
    turn: DialogueTurn
    event: str
    """An action's verb, a kind of remark, "ask" or "decline"."""
    action: Action | None = None
    """What is done or asked for."""


def play(scene: Scene, length: int, rng: np.random.Generator) -> Iterator[DialogueTurn]:
    """The scene's two characters take turns. Each makes one move, and may emote before it."""
    graph = first_graph(scene)
    actor, other = (character.name for character in scene.characters)
    last = _remark("greet", actor, other, rng)
    yield last.turn
    left = length - 1
    while left:
        actor, other = other, actor
        if left > 1 and rng.random() < CHANCE_TO_EMOTE:
            yield DialogueTurn(speaker=actor, task="emote", text=_emote(last.event, rng))
            left -= 1
        last = _answer(graph, actor, other, last, rng)
        if last.turn.task == "action":
            graph = graph.apply(operations(graph, actor, last.turn.text))
        yield last.turn
        left -= 1


def _emote(event: str, rng: np.random.Generator) -> str:
    if rng.random() < CHANCE_OF_ANY_EMOTE:
        return _any(EMOTES, rng)
    fitting = FEELINGS.get(event, _OTHER_FEELINGS)
    return _weighted({emote: 1 / rank for rank, emote in enumerate(fitting, 1)}, rng)


def _answer(graph: Graph, actor: str, other: str, last: _Move, rng: np.random.Generator) -> _Move:
    state = state_of(graph)
    if last.action and last.event == "ask":
        if rng.random() < CHANCE_TO_COMPLY:
            return _doing(graph, last.action)
        return _Move(_speech(actor, _any(_DECLINES, rng)), "decline")
    if last.event in REACTIONS and rng.random() < CHANCE_TO_REACT:
        return _doing(graph, Action(actor, REACTIONS[last.event], other))
    if last.action and last.event == "give" and rng.random() < CHANCE_TO_USE:
        gift = last.action.target
        options = _sensible(state, actor, other)
        if uses := [use for use in options if use.verb in TRAIT_NEEDED and use.target == gift]:
            return _doing(graph, _any(uses, rng))
    move = _weighted(OWN_MOVES, rng)
    if move == "act":
        return _doing(graph, _some_action(state, actor, other, rng))
    if move == "ask":
        wish = _some_action(state, other, actor, rng)
        request = _any(_REQUESTS[wish.verb], rng).format(*_arguments(graph, wish))
        return _Move(_speech(actor, request), "ask", wish)
    return _remark(_any([kind for kind in _REMARKS if kind != "greet"], rng), actor, other, rng)


def _some_action(state: State, actor: str, other: str, rng: np.random.Generator) -> Action:
    """The verb is drawn first, so that a crowded room does not make every action a `get`."""
    options = _sensible(state, actor, other)
    verb = _weighted({action.verb: VERB_WEIGHTS[action.verb] for action in options}, rng)
    return _any([action for action in options if action.verb == verb], rng)


def _sensible(state: State, actor: str, other: str) -> list[Action]:
    """The legal actions, less those allowed only because a thing's traits are unknown."""

    def has(thing: str, *traits: str) -> bool:
        return not (state.graph.nodes[thing].traits or frozenset()).isdisjoint(traits)

    receptacles = [thing for thing in state.things if has(thing, *RECEPTACLE)]
    options = [Action(actor, "hug", other), Action(actor, "hit", other)]
    for thing in state.things:
        holder = state.holder.get(thing)
        if holder == actor:
            uses = [verb for verb, trait in TRAIT_NEEDED.items() if has(thing, trait)]
            options += [Action(actor, verb, thing) for verb in ("drop", "remove", *uses)]
            options += [Action(actor, "put", thing, container) for container in receptacles]
            options.append(Action(actor, "give", thing, other))
        elif holder == other:
            options.append(Action(actor, "steal", thing, other))
        elif has(thing, "gettable"):
            options.append(Action(actor, "get", thing))
    return [action for action in options if obstacle(state, action) is None]


def _arguments(graph: Graph, action: Action) -> list[str]:
    return [graph.nodes[name].text for name in (action.target, action.other) if name]


def _doing(graph: Graph, action: Action) -> _Move:
    text = written(action.verb, *_arguments(graph, action))
    return _Move(DialogueTurn(speaker=action.actor, task="action", text=text), action.verb, action)


def _remark(kind: str, actor: str, other: str, rng: np.random.Generator) -> _Move:
    return _Move(_speech(actor, _any(_REMARKS[kind], rng).format(other=other)), kind)


def _speech(speaker: str, text: str) -> DialogueTurn:
    return DialogueTurn(speaker=speaker, text=text, predicted=False)


def _any(choices: Sequence[_Choice], rng: np.random.Generator) -> _Choice:
    return choices[int(rng.integers(len(choices)))]


def _weighted(weights: Mapping[str, float], rng: np.random.Generator) -> str:
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, rng.random() * bounds[-1]))]
