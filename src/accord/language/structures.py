"""Poly-agents, after Gul and Harré, Artificial Intelligence with Social and Strategic Awareness.

Each structure is a model made of calls to an inner model, which may be another structure.
A sub-agent whose reply stays unusable is counted as a failure, and the others go on without it.
"""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from accord.core.seeds import generator
from accord.language.choices import Options, options_of
from accord.language.errors import UnusableReplyError
from accord.language.model import Reply, Request, Responder, gather_all, quoted
from accord.language.spans import Span
from accord.language.templates import Templates

VERSION = 2
"""Raise it with any change to what sub-agents are told or hear."""

_Item = TypeVar("_Item")
SIDES = ("positive", "negative")
_WORDS_PER_TOKEN = 0.75


@dataclass(frozen=True)
class Structure(ABC):
    inner: Responder
    size: int
    """A tree's depth, the sub-agents that a chain of thought stands for, or else the members."""
    templates: Templates
    advice_tokens: int
    level: int = 1
    """1 if it is outermost. Inner ones name their nodes apart, so that no two share a seed."""

    @abstractmethod
    async def reply(self, request: Request) -> Reply: ...


class _Advised(Structure):
    """Sub-agents write notes, and an adjudicator answers."""

    async def reply(self, request: Request) -> Reply:
        span = request.span.child(f"level {self.level}") if self.level > 1 else request.span
        notes = await self._advice(replace(request, span=span))
        role = _joined(request.prompt.role, self.templates("structure.adjudicator") * bool(notes))
        prompt = replace(request.prompt, notes=(*request.prompt.notes, *notes), role=role)
        return await self.inner.reply(replace(request, prompt=prompt))

    @abstractmethod
    async def _advice(self, request: Request) -> list[str]: ...

    def _sub_request(
        self, request: Request, span: Span, notes: Sequence[str], role: str
    ) -> Request:
        prompt = replace(
            request.prompt,
            notes=(*request.prompt.notes, *notes),
            role=role,
            form=self.templates("structure.advice_form"),
        )
        plain = replace(request, options=None, objection=None, insists=False, placeholder=None)
        return replace(plain, prompt=prompt, span=span, max_tokens=self.advice_tokens)

    async def _judgement(
        self, request: Request, span: Span, member: int, notes: Sequence[str] = ()
    ) -> list[str]:
        """The member's note, if it gave one. Members take the two sides in turn."""
        words, options = self.templates, request.options
        role = _joined(
            words(f"structure.{SIDES[member % 2]}", subject=_subject(words, options)),
            words("structure.name_it") * (_motion(options) is None),
            words("structure.weigh") * bool(notes),
        )
        reply = await _unless_unusable(self.inner, self._sub_request(request, span, notes, role))
        return [note_of(words, options, member, reply.text)] if reply else []


class ChainOfThought(_Advised):
    """A control: one model reasons, for as many tokens as `size` sub-agents have, and answers."""

    async def _advice(self, request: Request) -> list[str]:
        words, tokens = self.templates, self.size * self.advice_tokens
        role = _joined(request.prompt.role, words("structure.reason"))
        asking = self._sub_request(request, request.span.child("reasoning"), (), role)
        form = words("structure.reason_form", words=math.ceil(tokens * _WORDS_PER_TOKEN))
        asking = replace(asking, prompt=replace(asking.prompt, form=form), max_tokens=tokens)
        reply = await _unless_unusable(self.inner, asking)
        return [words("structure.reason_note", text=quoted(reply.text))] if reply else []


class Tree(_Advised):
    """Each node reads its two children and nobody else. The root adjudicates."""

    async def _advice(self, request: Request) -> list[str]:
        return await self._children(request, request.span, self.size)

    async def _children(self, request: Request, parent: Span, depth: int) -> list[str]:
        async def node(member: int, span: Span) -> list[str]:
            notes = await self._children(request, span, depth - 1)
            return await self._judgement(request, span, member, notes)

        spans = [parent.child(side) for side in SIDES] if depth else []
        return _flat(await gather_all(node(member, span) for member, span in enumerate(spans)))


class Pool(_Advised):
    """Members write to a common text that only the adjudicator reads."""

    async def _advice(self, request: Request) -> list[str]:
        spans = enumerate(_member_spans(request.span, self.size))
        return _flat(await gather_all(self._judgement(request, span, n) for n, span in spans))


class TwoWayPool(_Advised):
    """Members also read the common text, so they must write one after another."""

    async def _advice(self, request: Request) -> list[str]:
        board: list[str] = []
        for member, span in enumerate(_member_spans(request.span, self.size)):
            board += await self._judgement(request, span, member, board)
        return board


class DynamicPool(Pool):
    """Members post, may each write to one other in private, and post again for the adjudicator."""

    async def _advice(self, request: Request) -> list[str]:
        board = await super()._advice(request)
        spans = enumerate(_member_spans(request.span, self.size, "mingling"))
        letters = _flat(
            await gather_all(self._mingle(request, span, n, board) for n, span in spans)
        )
        finals = (
            self._judgement(request, span, n, board + [note for to, note in letters if to == n])
            for n, span in enumerate(_member_spans(request.span, self.size, "final"))
        )
        return _flat(await gather_all(finals))

    async def _mingle(
        self, request: Request, span: Span, member: int, board: list[str]
    ) -> list[tuple[int, str]]:
        words, others = self.templates, [n for n in range(self.size) if n != member]
        if not others:
            return []
        identity = words("structure.member", name=member + 1)
        options = options_of([*(str(n + 1) for n in others), words("structure.nobody")])
        role = _joined(identity, words("structure.recipient"))
        asking = self._sub_request(request, span.child("recipient"), board, role)
        form = words("answer.form", options=", ".join(options.labels))
        asking = replace(asking, prompt=replace(asking.prompt, form=form), options=options)
        chosen = await _unless_unusable(self.inner, asking)
        if chosen is None or chosen.choice is None or chosen.choice == len(others):
            return []
        recipient = others[chosen.choice]
        role = _joined(identity, words("structure.message", name=recipient + 1))
        writing = self._sub_request(request, span.child("message"), board, role)
        if letter := await _unless_unusable(self.inner, writing):
            note = words("structure.private_note", name=member + 1, text=quoted(letter.text))
            return [(recipient, note)]
        return []


class Vote(Structure):
    """A control: each member answers alone. Of free texts, the most typical one wins."""

    async def reply(self, request: Request) -> Reply:
        voters = [
            replace(request, span=span, draws=True, insists=False)
            for span in _member_spans(request.span, self.size, "voter")
        ]
        cast = await gather_all(_unless_unusable(self.inner, voter) for voter in voters)
        ballots = [ballot for ballot in cast if ballot]
        if not ballots:
            raise UnusableReplyError(f"None of the {self.size} voters gave a usable reply.")
        support = _agreement(ballots)
        leaders = [b for b, score in zip(ballots, support, strict=True) if score == max(support)]
        winner = leaders[generator(request.own_seed, "tie").integers(len(leaders))]
        if request.options:
            votes = Counter(request.options.texts[ballot.choice or 0] for ballot in ballots)
            is_tie = len({leader.choice for leader in leaders}) > 1
            request.span.note("tally", votes=dict(votes), tie=is_tie)
        return replace(winner, likelihoods=None)


def note_of(words: Templates, options: Options | None, member: int, text: str) -> str:
    """A member's words as the others read them: with its side, and what that is a side on."""
    key = f"structure.{SIDES[member % 2]}_note"
    return words(key, name=member + 1, subject=_subject(words, options), text=quoted(text))


def _subject(words: Templates, options: Options | None) -> str:
    """What members speak for or against."""
    if motion := _motion(options):
        return words("structure.given_option", option=quoted(motion))
    return words("structure.open_option" if options else "structure.open_reply")


def _motion(options: Options | None) -> str | None:
    """Yes, or else the first of two options. Of more, a fixed one would leave the rest unheard."""
    if options is None or len(options.labels) != 2:
        return None
    return next((each for each in options.labels if each.casefold() == "yes"), options.labels[0])


def _agreement(ballots: list[Reply]) -> list[float]:
    """How far all ballots agree with each: in their choice, or in the words that they use."""
    if ballots[0].choice is not None:
        votes = Counter(ballot.choice for ballot in ballots)
        return [votes[ballot.choice] for ballot in ballots]
    words = [set(re.findall(r"\w+", ballot.text.casefold())) for ballot in ballots]
    return [sum(len(own & other) / (len(own | other) or 1) for other in words) for own in words]


async def _unless_unusable(model: Responder, request: Request) -> Reply | None:
    try:
        return await model.reply(request)
    except UnusableReplyError:
        return None


def _member_spans(parent: Span, count: int, noun: str = "adviser") -> list[Span]:
    return [parent.child(f"{noun} {number}") for number in range(1, count + 1)]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _flat(lists: list[list[_Item]]) -> list[_Item]:
    return [item for items in lists for item in items]
