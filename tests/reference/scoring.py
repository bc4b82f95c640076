"""Trails scores by trying every walk and every spread of chips: the oracle for the fast scorers."""

from itertools import product


def walks(board, hand, *, revisit, longest=None):
    """The tile reached and the chips spent, for every walk that the hand pays for."""
    size = len(board)

    def extend(path, spent):
        yield path[-1], spent
        if longest is not None and len(path) > longest:
            return
        row, column = path[-1]
        for tile in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= min(tile) <= max(tile) < size and (revisit or tile not in path):
                colour = int(board[tile[0]][tile[1]])
                if spent[colour] < hand[colour]:
                    more = tuple(n + (c == colour) for c, n in enumerate(spent))
                    yield from extend([*path, tile], more)

    return extend([(size // 2, size // 2)], (0,) * len(hand))


def colored_score(board, hand, goal, scores):
    def score(tile, spent):
        distance = abs(tile[0] - goal[0]) + abs(tile[1] - goal[1])
        left = sum(hand) - sum(spent)
        return scores["chip"] * left - scores["step"] * distance + scores["goal"] * (tile == goal)

    return max(score(tile, spent) for tile, spent in walks(board, hand, revisit=True))


def useful_steps(spent, composition):
    return sum(map(min, spent, composition))


def legal_spends(board, composition, pool):
    """The chips spent by each trail that keeps within the board's allowance of detours."""
    for detours in range(min(sum(pool), len(board) ** 2) + 1):
        trails = walks(board, pool, revisit=False, longest=sum(composition) + detours)
        spends = {spent for _, spent in trails}
        if any(useful_steps(spent, composition) == sum(composition) for spent in spends):
            break
        if any(wanted > held for wanted, held in zip(composition, pool, strict=True)):
            detours = 0
            break
    else:
        detours = 0
    return [spent for spent in spends if sum(spent) - useful_steps(spent, composition) <= detours]


def energy_scorer(boards, compositions, main, pool, scores):
    """A function from a hand to its own points and the points that it shares."""
    spreads = {}
    spends = [legal_spends(*pair, pool) for pair in zip(boards, compositions, strict=True)]
    for spread in product(*spends):
        own = shared = 0
        for board, (spent, composition) in enumerate(zip(spread, compositions, strict=True)):
            useful = useful_steps(spent, composition)
            own += scores["step"] * useful
            if useful and useful == sum(composition):
                own += scores["main" if board == main else "goal"]
                shared += scores["shared_main" if board == main else "shared_goal"]
        cost = tuple(map(sum, zip(*spread, strict=True)))
        spreads[cost] = max(spreads.get(cost, (0, 0)), (own, shared))

    def score(hand):
        return max(
            (own + scores["chip"] * (sum(hand) - sum(cost)), shared)
            for cost, (own, shared) in spreads.items()
            if all(spent <= held for spent, held in zip(cost, hand, strict=True))
        )

    return score
