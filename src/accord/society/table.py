"""The game loop: introduce, then in each round think, mingle and post, and contribute or vote.

All players take each step at once, where the paper has them take turns. No seat is then ahead,
and their calls run together.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from accord.core.errors import IllegalActError, InputError, TooLargeError, quote
from accord.core.events import EventLog
from accord.core.seeds import generator
from accord.language.errors import UnusableReplyError
from accord.language.model import gather_all
from accord.language.session import Session
from accord.language.spans import Span
from accord.society.games import MAX_PLAYERS, STANCES, PublicGoods, SocialGame, majority
from accord.society.outcome import SocietyResult, result_of
from accord.society.players import Player
from accord.society.scene import Entry, Scene

_Move = TypeVar("_Move")
Seated = Sequence[tuple[str, Player]]
"""Each seat's player, after the name under which it is reported."""


def check_seats(game: SocialGame, count: int) -> None:
    if count < 2:
        raise InputError(f"{game.name} needs at least two agents, not {count}.")
    if count > MAX_PLAYERS:
        raise TooLargeError(f"{game.name} seats at most {MAX_PLAYERS} agents, not {count:,}.")


class Table:
    def __init__(self, game: SocialGame, seated: Seated, seed: int, session: Session) -> None:
        check_seats(game, len(seated))
        self._game, self._seed, self._session = game, seed, session
        self._players = [player for _, player in seated]
        self._stances = [
            STANCES[generator(seed, "stance", seat).integers(2)] for seat in range(len(seated))
        ]
        self._entries: list[Entry] = []
        self._round = 0
        self._log = EventLog()
        start = {"game": game.name, "rules": dict(game), "agents": [name for name, _ in seated]}
        self._step = self._log.record("start", start)

    async def play(self) -> SocietyResult:
        game, earned = self._game, []
        if not isinstance(game, PublicGoods):
            for seat, stance in enumerate(self._stances):
                self._log.record("stance", {"text": stance}, actor=seat, audience=(seat,), parent=0)
        await self._speak("introduce", "introduction", lambda player: player.introduce)
        for self._round in range(1, game.rounds + 1):
            await self._speak("think", "thought", lambda player: player.think)
            for exchange in range(1, game.exchanges + 1):
                await self._mingle(exchange)
            await self._speak("post", "post", lambda player: player.post)
            if isinstance(game, PublicGoods) and (payoffs := await self._contribute(game)):
                earned.append(payoffs)
        totals = [round(sum(each), 9) for each in zip(*earned, strict=True)] or None
        end = {"payoffs": totals} if isinstance(game, PublicGoods) else await self._vote()
        self._log.record("end", end, parent=self._step)
        return result_of(game, self._seed, tuple(self._log))

    async def _speak(
        self, step: str, kind: str, method: Callable[[Player], Callable[[Scene], Awaitable[Any]]]
    ) -> None:
        texts = await self._all(step, lambda player, scene: method(player)(scene))
        for seat, text in enumerate(texts):
            if text:
                audience = (seat,) if kind == "thought" else None
                self._enter(Entry(kind, self._round, seat, audience, text))

    async def _mingle(self, exchange: int) -> None:
        letters = await self._all(f"mingle {exchange}", lambda player, scene: player.mingle(scene))
        for seat, letter in enumerate(letters):
            if letter:
                to, text = letter
                _check(seat, to, [n for n in range(len(letters)) if n != seat], "write to seat")
                self._enter(Entry("message", self._round, seat, (seat, to), text, recipient=to))

    async def _contribute(self, game: PublicGoods) -> list[float] | None:
        moves = await self._all("contribute", lambda player, scene: player.contribute(scene, game))
        amounts = self._complete(moves, range(game.endowment + 1), "contribute")
        if amounts is None:
            return None
        payoffs = game.payoffs(amounts)
        for seat, (amount, payoff) in enumerate(zip(amounts, payoffs, strict=True)):
            self._enter(Entry("contribution", self._round, seat, amount=amount, payoff=payoff))
        return payoffs

    async def _vote(self) -> dict[str, Any]:
        moves = await self._all("vote", lambda player, scene: player.vote(scene))
        for seat, vote in enumerate(moves):
            if vote:
                self._enter(Entry("vote", self._round, seat, text=vote))
        votes = self._complete(moves, STANCES, "vote")
        winner = votes and majority(votes)
        return {"payoffs": votes and [float(vote == winner) for vote in votes], "winner": winner}

    def _complete(
        self, moves: list[_Move | None], legal: Sequence[_Move], verb: str
    ) -> list[_Move] | None:
        """A missing move voids the round, since any stand-in would change the others' payoffs."""
        made = [move for move in moves if move is not None]
        if len(made) < len(moves):
            self._enter(Entry("void", self._round, None))
            return None
        for seat, move in enumerate(made):
            _check(seat, move, legal, verb)
        return made

    async def _all(
        self, step: str, move: Callable[[Player, Scene], Awaitable[_Move]]
    ) -> list[_Move | None]:
        async def attempt(player: Player, scene: Scene) -> _Move | None:
            try:
                return await move(player, scene)
            except UnusableReplyError:
                return None

        self._step = self._log.record("step", {"round": self._round, "step": step}, parent=0)
        scenes = [self._scene(seat, step) for seat in range(len(self._players))]
        moves = await gather_all(map(attempt, self._players, scenes))
        for seat, scene in enumerate(scenes):
            for kind, payload in scene.span:
                self._log.record(kind, payload, actor=seat, audience=(seat,), parent=self._step)
        return moves

    def _scene(self, seat: int, step: str) -> Scene:
        oldest = self._round - 1 if self._game.memory == "markov" else 0
        entries = tuple(
            entry
            for entry in self._entries
            if entry.round >= oldest and (entry.audience is None or seat in entry.audience)
        )
        return Scene(
            self._game,
            len(self._players),
            seat,
            self._round,
            self._stances[seat],
            entries,
            self._seed,
            Span(f"round {self._round}/{step}"),
            self._session,
        )

    def _enter(self, entry: Entry) -> None:
        self._entries.append(entry)
        fields = {key: getattr(entry, key) for key in ("text", "recipient", "amount", "payoff")}
        payload = {"round": entry.round} | {k: v for k, v in fields.items() if v not in (None, "")}
        self._log.record(
            entry.kind, payload, actor=entry.author, audience=entry.audience, parent=self._step
        )


def _check(seat: int, move: _Move, legal: Sequence[_Move], verb: str) -> None:
    if move not in legal:
        raise IllegalActError(f"Seat {seat} cannot {verb} {quote(move)}.")
