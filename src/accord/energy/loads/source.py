"""The file being read: its options, the notes made on it, and errors that say where."""

from dataclasses import dataclass, field
from pathlib import Path

from accord.core.errors import InputError
from accord.energy.loads.options import ReadOptions


@dataclass(frozen=True)
class Source:
    path: Path
    options: ReadOptions
    notes: list[str] = field(default_factory=list)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def overrule(self, option: str, stated: str, evidence: str) -> None:
        """Note that the file's own statement won, if the option said something else."""
        given = getattr(self.options, option)
        if given not in (None, stated):
            self.note(f"--{option.replace('_', '-')} {given} is not applied: {evidence}.")

    def error(self, message: str, line: int | None = None) -> InputError:
        return error_at(self.path, message, line)


def error_at(path: Path, message: str, line: int | None = None) -> InputError:
    return InputError(f"{path}: {message}" if line is None else f"{path}, line {line}: {message}")
