"""The rules of the Trails games, and one seat's goal, in words."""

from collections.abc import Sequence
from typing import Any

from accord.core.briefing import bulleted, paragraphs
from accord.domains.trails.board import Board, Tile

_WALKING = "You walk from the centre, and each step spends a chip of that tile's colour."
_FOUND = "Your best trails are found for you."


def colored_rules(scores: Any) -> str:
    return (
        f"{_WALKING} Reaching the star earns {scores.goal}, each step short of it costs "
        f"{scores.step}, and a chip left over earns {scores.chip}. {_FOUND}"
    )


def energy_rules(scores: Any, is_cooperative: bool) -> str:
    return (
        f"{_WALKING} Each board wants some colours. A wanted step earns {scores.step}, all of "
        f"them {scores.goal} more ({scores.main} on your main board), and a chip left over "
        f"{scores.chip}. {_FOUND}"
    ) + " You also earn from your partner's goals." * is_cooperative


def colored_stakes(scores: Any, board: Board, colours: Sequence[str], goal: Tile) -> str:
    rows = [
        f"row {number}: {' '.join(colours[int(tile)] for tile in row)}"
        for number, row in enumerate(board)
    ]
    return paragraphs(
        colored_rules(scores),
        bulleted("The board, with rows and columns counted from 0:", rows),
        f"Your star is at row {goal[0]}, column {goal[1]}. Each seat knows only its own.",
    )


def energy_stakes(
    rules: str,
    boards: Sequence[str],
    colours: Sequence[str],
    compositions: Sequence[Sequence[int]],
    main: int,
) -> str:
    lines = [
        f"{board}{' (your main board)' * (number == main)}: "
        + (", ".join(f"{n} {name}" for n, name in zip(counts, colours, strict=True) if n) or "none")
        for number, (board, counts) in enumerate(zip(boards, compositions, strict=True))
    ]
    return paragraphs(rules, bulleted("The steps that you want, which only you know:", lines))
