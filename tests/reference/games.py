"""Values and branches of a game by plain recursion, one state at a time."""

from collections import Counter
from functools import cache
from itertools import product


def joint_moves(game, state):
    return product(*(game.legal(state, role) for role in game.roles))


def minimax(game):
    """A function from a state and a role to what the role can guarantee, moving first."""

    @cache
    def value(state, role):
        if game.is_terminal(state):
            return game.goals(state)[role]
        return max(after(state, role, move) for move in game.legal(state, game.roles[role]))

    def after(state, role, move):
        replies = (joint for joint in joint_moves(game, state) if joint[role] == move)
        return min(value(game.next(state, joint), role) for joint in replies)

    value.after = after
    return value


def maximax(game):
    """The same for pessimistic maximax. The role moves first, and the others follow in order."""

    @cache
    def value(state, role):
        if game.is_terminal(state):
            return game.goals(state)[role]
        return max(after(state, role, move) for move in game.legal(state, game.roles[role]))

    def after(state, role, move):
        return respond(state, {role: move})[role]

    def respond(state, chosen):
        roles = range(len(game.roles))
        waiting = [role for role in roles if role not in chosen]
        if not waiting:
            child = game.next(state, [chosen[role] for role in roles])
            return [value(child, role) for role in roles]
        mover = waiting[0]
        moves = game.legal(state, game.roles[mover])
        results = [respond(state, {**chosen, mover: move}) for move in moves]
        best = max(result[mover] for result in results)
        return [min(result[role] for result in results if result[mover] == best) for role in roles]

    value.after = after
    return value


def all_branches(game, state):
    """Each branch, with its goals."""
    if game.is_terminal(state):
        return {(): game.goals(state)}
    return {
        (joint, *rest): goals
        for joint in joint_moves(game, state)
        for rest, goals in all_branches(game, game.next(state, joint)).items()
    }


def goal_counts(game):
    """How many branches end in each goal vector."""

    @cache
    def counts(state):
        if game.is_terminal(state):
            return Counter([game.goals(state)])
        total = Counter()
        for joint in joint_moves(game, state):
            total.update(counts(game.next(state, joint)))
        return total

    return counts(game.initial)


def pareto(vectors):
    vectors = set(vectors)
    return sorted(
        mine
        for mine in vectors
        if not any(other != mine and all(map(int.__ge__, other, mine)) for other in vectors)
    )


def replay(game, branch, state=None):
    """The goals at the end of a branch, which must be legal and complete."""
    state = game.initial if state is None else state
    for joint in branch:
        assert not game.is_terminal(state)
        assert joint in joint_moves(game, state)
        state = game.next(state, joint)
    assert game.is_terminal(state)
    return game.goals(state)
