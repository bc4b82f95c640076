"""The errors for a game that search finds need not end."""

from accord.gdl.game import MAX_MOVES, Game, Rows, RulesError

_FIX = "Every play must end: add a step counter and a `terminal` rule for its last step."


def too_long(game: Game) -> RulesError:
    return RulesError(
        f"{game.name}: a play passed {MAX_MOVES:,} moves, so the game is taken never to end. {_FIX}"
    )


def cycle(game: Game, row: Rows) -> RulesError:
    facts = " ".join(sorted(game.facts(game.unpack(row)))) or "with no facts"
    shown = facts if len(facts) <= 120 else f"{facts[:117]}..."
    return RulesError(
        f"{game.name}: play can return to the state {shown}, so the game may never end. {_FIX}"
    )
