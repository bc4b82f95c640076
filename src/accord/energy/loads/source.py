"""The file being read, with the notes and the open questions that reading it gathers."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from accord.core.errors import InputError
from accord.energy.loads.options import ReadOptions

_MOST_QUESTIONS = 30


@dataclass
class Source:
    name: str
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """Reading goes on past a question, on a guess, so that one message can list them all."""
    timing_question: str | None = None
    """Whether stamps mark starts or ends. No total of the file itself depends on it."""
    has_readings: bool = False
    """Whether rows with times of day have been found."""

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def ask(self, question: str, line: int | None = None) -> None:
        if (placed := _placed(question, line)) not in self.questions:
            self.questions.append(placed)

    def overrule(self, option: str, value: str, reason: str) -> None:
        given = getattr(self.options, option)
        if given and given != value:
            self.note(f"--{option.replace('_', '-')} {given} is not applied: {reason}.")

    def error(self, message: str, line: int | None = None) -> InputError:
        """A fault past which reading cannot go on, with the questions so far."""
        self.ask(message, line)
        return self.refusal()

    def refusal(self) -> InputError:
        questions = self.questions + [self.timing_question or ""] * bool(self.timing_question)
        if len(questions) == 1:
            separator = ", " if questions[0].startswith("line ") else ": "
            return InputError(f"{self.name}{separator}{questions[0]}")
        shown = [f"  {number}. {each}" for number, each in enumerate(questions, 1)]
        if len(shown) > _MOST_QUESTIONS:
            shown[_MOST_QUESTIONS:] = [f"  And {len(shown) - _MOST_QUESTIONS} more."]
        return InputError("\n".join([f"{self.name} leaves {len(questions)} things open:", *shown]))

    def chosen_role(self, *names: str) -> str | None:
        """The role that --column gives to a column with one of these names."""
        chosen = {_folded(name): role for name, role in self.options.columns.items()}
        forms = [*names, *(re.split(r" ?[(\[]", name)[0] for name in names)]
        forms = [*(f"{Path(self.name).name}:{form}" for form in forms), *forms]
        return next((chosen[form] for form in map(_folded, forms) if form in chosen), None)


def column_option(name: str, role: str) -> str:
    """As it is typed in a shell."""
    quoted = shlex.quote(f"{name}={role}")
    return f"--column {quoted}" if quoted.startswith("'") else f"--column '{quoted}'"


def _placed(message: str, line: int | None) -> str:
    return message if line is None else f"line {line}: {message}"


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
