"""Replaying the corpus's traces, in a module that worker processes can import."""

import json

from accord import gdl


def first_difference(game, trace):
    if list(game.roles) != trace["roles"]:
        return f"the roles are {game.roles}"
    for playout in trace["playouts"]:
        state = game.initial
        for number, step in enumerate(playout["steps"]):
            legal = [list(game.legal(state, role)) for role in game.roles]
            if game.is_terminal(state) or legal != step["legal"]:
                return f"step {number} is terminal or has other legal moves: {legal}"
            state = game.next(state, step["moves"])
        if not game.is_terminal(state) or list(game.goals(state)) != playout["goals"]:
            return "the end differs"
    return None


def replay(file):
    """The first difference on the prover, and on the circuit if that is the automatic choice."""
    trace = json.loads((file.parents[1] / "traces" / f"{file.stem}.json").read_text())
    # With time to spare and a quarter of the usual memory, size decides, and not the machine.
    games = [gdl.load(file, seconds=60, megabytes=500), gdl.load(file, reasoner="prover")]
    return {game.reasoner: first_difference(game, trace) for game in games}
