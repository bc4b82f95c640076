"""One negotiation in the terminal, in which a person types and confirms each move."""

import json

from rich.console import Console

from accord.api.bargaining_seat import Appraisal, BargainingSeat, checked_act
from accord.api.coach.review import Review
from accord.cli.panels import show_panel
from accord.cli.play import show_lines
from accord.cli.prompt import typed_line
from accord.core.acts import Accept, Act, Propose, Reject, Say, Withdraw
from accord.core.briefing import points
from accord.core.errors import AccordError, InputError, quote, suggest
from accord.core.presentation import presentation_of
from accord.games.episode import Episode
from accord.rendering.narration import Narrator
from accord.rendering.words import printable

_COMMANDS = {
    "/accept": "Accept their offer",
    "/walk": "Walk away without a deal",
    "/offer DEAL": "Offer a deal that is written as JSON",
    "/say WORDS": "Send words that make no move, whatever they state",
    "/brief": "Show your briefing again",
    "/look": "Show the game's boards or tables",
    "/help": "Show this list",
}
_WOULD: dict[type[Act], str] = {
    Propose: "You would offer",
    Accept: "You would accept",
    Reject: "You would turn their offer down",
    Withdraw: "You would walk away without a deal",
}
_YES = ("y", "yes", "yeah", "yep", "yup", "sure", "ok", "okay", "confirm")
_NO = ("", "n", "no", "nope", "nah", "cancel")


class TypedGame:
    """It shows only what the person's seat may know, until the review."""

    def __init__(self, episode: Episode, seat: int, model: str | None, out: Console) -> None:
        self._episode, self._seat, self._out = episode, seat, out
        self._own = BargainingSeat(episode, seat, model)
        self._narrator = Narrator(episode.rules, episode.seed).read(episode.events[:1])
        self._unconfirmed: Act | None = None
        self._partial = ""
        """The start of an offer, to which the next line is added."""

    def play(self) -> None:
        """To the game's end. If the input ends first, the person has left the table."""
        self._brief()
        if example := self._own.suggest().get("offer"):
            self._tell(f'\nType what you need, or an offer such as "{example}"')
        self._tell("No move counts until you confirm it. /help lists the commands.")
        self._show_news()
        while self._episode.pending:
            line = typed_line(self._out, "Confirm? [y/n]" if self._unconfirmed else "you>")
            try:
                if line is None:
                    self._tell("The input has ended, so you leave the table.")
                    self._submit(Withdraw())
                else:
                    self._take(line)
            except AccordError as error:
                if not self._episode.pending:  # An opponent has failed.
                    raise
                self._tell(str(error), "red")

    def show_review(self, review: Review) -> None:
        self._tell("\nCoach", "bold")
        for paragraph in review.paragraphs():
            self._out.print(printable(paragraph))
        self._tell(f"\nTo be dealt this game again, give --seed {self._episode.seed}.")

    def _take(self, line: str) -> None:
        act, self._unconfirmed = self._unconfirmed, None
        answer = line.lower().rstrip(".!")
        if act and answer in _YES:
            self._submit(act)
            return
        if act:
            self._tell("That move was not made.")
        if not line or (act and answer in _NO):
            self._partial = ""
        elif line.startswith("/"):
            self._obey(*line.partition(" ")[::2])
        else:
            self._understand(line)

    def _understand(self, line: str) -> None:
        text, reading = line, self._own.read(line)
        if self._partial and not isinstance(reading.act, Accept | Withdraw):
            joined = f"{self._partial} {line}"
            whole = self._own.read(joined)
            if reading.is_partial or whole != self._own.read(self._partial):
                text, reading = joined, whole
            else:  # The line adds nothing to the offer, so it stands alone.
                self._tell("Your unfinished offer is dropped.")
        self._partial = ""
        if reading.act:
            self._put(reading.act)
            return
        if reading.is_partial:
            self._partial = text if text[-1] in ".!?" else f"{text}."
        restart = " An empty line starts again." * reading.is_partial
        self._tell(f"Nothing is sent yet. {reading.question}{restart}")

    def _obey(self, command: str, rest: str) -> None:
        self._partial = ""
        match command.lower():
            case "/accept":
                self._put(Accept())
            case "/walk" | "/quit":
                self._put(Withdraw())
            case "/offer":
                self._put(Propose(self._written_deal(rest)))
            case "/say":
                self._put(Say(rest.strip()))
            case "/brief":
                self._brief()
            case "/look":
                lines = [each for each in self._narrator.lines if self._sees(each.event.audience)]
                panels = self._narrator.panels(lines, self._seat)
                for panel in panels:
                    show_panel(self._out, panel)
                if not panels:
                    self._tell("This game has nothing to look at but your briefing: /brief.")
            case "/help":
                self._tell("\n".join(f"{name:12} {does}" for name, does in _COMMANDS.items()))
            case _:
                hint = suggest(command, [name.split()[0] for name in _COMMANDS])
                raise InputError(f"There is no command {quote(command)}. {hint}")

    def _written_deal(self, text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"Write the deal as JSON. {self._own.deal_format}".strip()) from None

    def _put(self, act: Act) -> None:
        """Words alone are sent, and a move waits for its confirmation."""
        act = checked_act(self._episode, self._seat, act)
        if isinstance(act, Say):
            self._submit(act)
            return
        appraisal, would = self._own.appraise(act), _WOULD[type(act)]
        self._tell(f"{would}: {appraisal.text}. {_worth(appraisal)}" if appraisal else f"{would}.")
        self._unconfirmed = act

    def _submit(self, act: Act) -> None:
        self._episode.submit(self._seat, act)
        self._show_news(has_moved=not isinstance(act, Say))

    def _show_news(self, has_moved: bool = True) -> None:
        told = len(self._narrator.lines)
        news = [
            line
            for line in self._narrator.read(self._episode.events).lines[told:]
            if self._sees(line.event.audience) and line.event.actor != self._seat
        ]
        self._out.print()
        show_lines(self._out, self._narrator, news, self._seat)
        if not self._episode.pending:
            return
        if not has_moved:
            if not news:
                self._tell("They do not answer. It is still your turn.")
            return
        if standing := self._own.appraise_standing():
            self._tell(_worth(standing))
        self._tell(presentation_of(self._own.protocol).situation(self._episode.turn(self._seat)))

    def _brief(self) -> None:
        self._tell(f"{self._own.briefing}\n\n{' '.join(self._own.terms())}")

    def _sees(self, audience: tuple[int, ...] | None) -> bool:
        return audience is None or self._seat in audience

    def _tell(self, text: str, style: str | None = None) -> None:
        self._out.print("\n".join(map(printable, text.split("\n"))), style=style)


def _worth(appraisal: Appraisal) -> str:
    if appraisal.objection:
        return f"Your seat cannot accept it: {appraisal.objection}."
    worth, gain = f"It is worth {points(appraisal.points)} to you", appraisal.gain
    if gain is None:
        return f"{worth}, but would go unanswered, and end the game without a deal."
    average = " on average" * bool(appraisal.range and appraisal.range[0] < appraisal.range[1])
    return f"{worth}, a {'loss' if gain < 0 else 'gain'} of {points(abs(gain))}{average}."
