"""The lines that answer a meaning truthfully, made from the agent's persona and graph."""

import re
from collections.abc import Sequence

from accord.dialogue.answers.meanings import Meaning, sentences
from accord.dialogue.dialogues import DialogueTurn
from accord.dialogue.graph import Relation
from accord.dialogue.perspectives import Perspective
from accord.dialogue.utility.third_person import called
from accord.dialogue.world.actions import refusal, witness
from accord.dialogue.world.commands import FORMS, written
from accord.dialogue.world.mentions import mentions
from accord.dialogue.world.names import is_plural
from accord.dialogue.world.state import state_of

Lines = dict[str, tuple[str, ...]]
"""What the agent may say, each with the actions that then follow."""

_WISH = re.compile(r"\b(need|want|wish|must|hope|seek|long for|looking for)", re.IGNORECASE)
_PLAIN = {
    "greeting": ("Hello, {you}.", "Greetings, {you}."),
    "farewell": ("Farewell, {you}.", "Goodbye, and keep well."),
    "thanks": ("You are welcome.", "Think nothing of it."),
    "assent": ("Good.", "Very well."),
    "dissent": ("As you wish.", "So be it."),
    "apology": ("No harm is done.", "Let us forget it."),
    "praise": ("That is kind of you.", "Thank you, {you}."),
    "abuse": ("There is no call for that, {you}.", "I mean you no harm."),
    "weather": ("One takes the weather as it comes.", "I have known worse weather."),
    "introduction": ("I am glad to know you.", "Well met."),
    "wellbeing": ("Well enough, thank you.", "I have been worse, thank you."),
    "help": ("I will help if I can. What do you need?", "Tell me what you need."),
    "forbidding": ("Very well, I will not.", "Have no fear, I will not."),
    "undoable": ("That is not something I can do.", "I am afraid I cannot do that."),
    "unknown": (
        "I know nothing about that. Ask me about myself, this place or the things in it.",
        "I do not follow you. I can tell you what I have, or what I want.",
    ),
}
_REACTIONS = {"hug": "praise", "hit": "abuse"}


def spoken(*texts: str) -> Lines:
    return dict.fromkeys(texts, ())


def answers(perspective: Perspective, meaning: Meaning) -> Lines:
    speaker, kind, subject = _Speaker(perspective), meaning.kind, meaning.subject
    if kind == "persona":
        return spoken(subject)
    if kind in _PLAIN:
        return spoken(*(line.format(you=speaker.you) for line in _PLAIN[kind]))
    if subject and kind in FORMS:
        return speaker.asked_to(kind, subject)
    return spoken(speaker.about(kind, subject) if subject else speaker.on(kind))


def reactions(perspective: Perspective, turn: DialogueTurn) -> Lines:
    """To the person's action or emote, which the graph has taken in."""
    if turn.task == "emote":
        return spoken("What is on your mind?", "Is there something you wish to say?")
    verb, speaker = turn.text.split()[0].casefold(), _Speaker(perspective)
    was, now = (
        set(state_of(graph).contents(perspective.seat)) for graph in perspective.graphs[-2:]
    )
    if now - was:
        return spoken(f"Thank you for {speaker.listed(sorted(now - was))}.")
    if was - now:
        return spoken(f"Give me back {speaker.listed(sorted(was - now))}!")
    if verb in _REACTIONS and perspective.seat in dict(mentions(perspective.graphs[-1], turn.text)):
        return answers(perspective, Meaning(_REACTIONS[verb]))
    return spoken("As you please.", "I saw that.")


def remarks(perspective: Perspective) -> Lines:
    """What it may say unasked."""
    speaker = _Speaker(perspective)
    if not perspective.turns:
        return answers(perspective, Meaning("greeting"))
    own = (*sentences(perspective.own.persona), speaker.on("holdings"))
    return spoken(*own, f"What do you want of me, {speaker.you}?")


class _Speaker:
    def __init__(self, perspective: Perspective) -> None:
        self._perspective, self._graph = perspective, perspective.graphs[-1]
        self._state, self._persona = state_of(self._graph), sentences(perspective.own.persona)
        self._me, self.you = perspective.seat, perspective.partner.name

    def on(self, topic: str) -> str:
        state, me, you, scene = self._state, self._me, self.you, self._perspective.scene
        match topic:
            case "self":
                return " ".join([f"I am {called(me)}.", *self._persona[:1]])
            case "occupation":
                return " ".join(self._persona[:2]) or f"I am {called(me)}, and that is all."
            case "person":
                return f"You are {called(you)}."
            case "place":
                return " ".join(
                    [f"This is {called(scene.name)}.", *sentences(scene.description)[:2]]
                )
            case "surroundings":
                return f"I see {self.listed(state.contents(state.room)) or 'nothing of note'}."
            case "company":
                others = [each for each in state.agents if each not in (me, you)]
                return f"I see {self.listed(others) or 'nobody'} here besides us."
            case "holdings":
                return f"I have {self.listed(state.contents(me)) or 'nothing'} with me."
            case "absent":
                return f"I have no such thing. {self.on('holdings')}"
            case "person's holdings":
                return f"You have {self.listed(state.contents(you)) or 'nothing'}."
            case "wants":
                return self._wants()
            case _:
                return self._provisions(topic)

    def about(self, topic: str, thing: str) -> str:
        name = self.listed([thing])
        match topic:
            case "locate":
                return self._whereabouts(thing)
            case "contents" if inside := self.listed(self._state.contents(thing)):
                return f"{self._within(thing).capitalize()} {name} I see {inside}."
            case "need":
                return self._need(thing)
            case "offer" if self._state.keeper(thing) == self.you:
                return f"Thank you. I will gladly take {name}, if you give it to me."
            case "offer":
                return self._whereabouts(thing)
            case _:
                return " ".join([self._whereabouts(thing), *self._descriptions(thing)])

    def asked_to(self, verb: str, thing: str) -> Lines:
        """It may agree or decline, unless the mask rules the action out."""
        name, text = self.listed([thing]), self._graph.nodes[thing].text
        if verb == "give":
            action, deed = written(verb, text, self.you), f"give you {name}"
        else:
            action, deed = written(verb, text), f"{verb} {name}"
        for plan in ((action,), *((written(first, text), action) for first in ("get", "remove"))):
            if self._is_possible(plan):
                return {f"Very well, I will {deed}.": plan, f"I would rather not {deed}.": ()}
        return spoken(f"I cannot {deed}. {self._whereabouts(thing)}")

    def listed(self, names: Sequence[str]) -> str:
        *first, last = [called(self._graph.nodes[name].text) for name in names] or [""]
        return f"{', '.join(first)} and {last}" if first else last

    def _is_possible(self, plan: Sequence[str]) -> bool:
        graph = self._graph
        for action in plan:
            if refusal(graph, self._me, action):
                return False
            graph = witness(graph, self._me, action)
        return True

    def _whereabouts(self, thing: str) -> str:
        state, name = self._state, self.listed([thing])
        holder = state.holder.get(thing)
        if holder in state.agents:
            has = {self._me: "I have", self.you: "You have"}.get(holder, f"{called(holder)} has")
            return _sentence(f"{has} {name}")
        subject = f"{name} {'are' if is_plural(name) else 'is'}"
        if holder is None:
            return _sentence(f"{subject} gone")
        if state.is_unplaced(thing):
            return f"I do not know where {subject}."
        if holder == state.room:
            return _sentence(f"{subject} here")
        return _sentence(f"{subject} {self._within(holder)} {self.listed([holder])}")

    def _within(self, holder: str) -> str:
        return "in" if self._state.may_be(holder, "container") else "on"

    def _descriptions(self, thing: str) -> list[str]:
        edges = (e for e in self._graph.edges if e[::2] == (thing, Relation.DESCRIBED))
        return [self._graph.nodes[edge.target].text for edge in edges]

    def _wants(self) -> str:
        if priorities := self._perspective.own.priorities:
            return f"I need {priorities[0]} most, and then {priorities[1]}."
        wishes = [sentence for sentence in self._persona if _WISH.search(sentence)]
        return " ".join(wishes[:2]) or " ".join(["I ask for nothing.", *self._persona[-1:]])

    def _need(self, thing: str) -> str:
        if thing in self._perspective.stake_nodes and self._perspective.own.priorities:
            return self._wants()
        naming = (each for each in self._persona if thing in dict(mentions(self._graph, each)))
        return next(naming, f"I have no great need of {self.listed([thing])}.")

    def _provisions(self, trait: str) -> str:
        nodes, state = self._graph.nodes, self._state
        known = [t for t in state.things if trait in (nodes[t].traits or ()) and t in state.holder]
        return " ".join(map(self._whereabouts, known[:3])) or f"I know of no {trait} here."


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
