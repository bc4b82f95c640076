"""Lines that a person types, or that are piped in."""

import sys

from rich.console import Console

from accord.rendering.words import printable


def typed_line(out: Console, prompt: str) -> str | None:
    """None at the end of the input. A piped line is echoed, so that the output reads the same."""
    out.print(f"\n{printable(prompt)} ", style="bold", end="")
    line = sys.stdin.readline()
    text = line.encode(errors="replace").decode().strip()
    if not (line and sys.stdin.isatty()):
        out.print(printable(text))
    return text if line else None
