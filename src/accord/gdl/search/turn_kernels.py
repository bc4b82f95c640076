"""The hot loops of valuing a game. They stay in one file because Numba's cache watches only the
file of the function that it compiled.

They see the game as turns, in each of which one mover picks a child. Where several roles move at
once, nodes that have no state stand between their turns.

`scores` is indexed [node, kind, column]. Under maximax a column is a role. Under minimax there is
one column, which the mover 0 raises and RIVALS lower.
"""

from typing import Any

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.compiling import compiled
from accord.gdl.search.graph import Numbers, Records

CLOSED, TERMINAL, RIVALS, LEADERS = -1, -2, -3, -4
"""In place of a mover. Child r of a LEADERS node has role r move first, and gives its column."""
LOW, HIGH, VALUE, PLAYOUTS = range(4)
"""The kinds of score: proven bounds, the estimate, and the mean of the node's own playouts."""
EVERY_ROLE = -1
"""In place of the one role that minimax values."""

UCT = 0.4
"""The constant of UCT, as a share of the range of goals."""
CAUTION = 0.2
"""A child is trusted to be worth its estimate less this share of the range, times its doubt."""
_LONGEST_FOLLOWED = 64

NODE = np.dtype(
    [
        ("state", np.int32),
        ("mover", np.int32),
        ("first", np.int32),
        ("width", np.int32),
        ("visits", np.int32),
        ("entered", np.int32),  # The last round in which a descent came here.
        ("parent", np.int32),  # With `cursor`, the stack of the walk in progress.
        ("cursor", np.int32),
        ("alpha", np.float64),  # Under minimax, only values between these matter to that walk.
        ("beta", np.float64),
        ("inherited", np.float32),  # The doubt of the child whose estimate it has taken over.
        ("solved", np.bool_),
        ("estimated", np.bool_),
        ("settled", np.bool_),  # The estimate is the end of a line of best moves, and no mean.
        ("sampled", np.bool_),
        ("on_path", np.bool_),
        ("exhausted", np.bool_),  # It has no more leaves to give in this round.
    ],
    align=True,
)


@compiled(inline="always")
def _create(nodes: Records, scores: Floats, number: int, state: int, span: Floats) -> None:
    nodes[number].state, nodes[number].mover = state, CLOSED
    for column in range(scores.shape[2]):
        scores[number, LOW, column], scores[number, HIGH, column] = span[0], span[1]


@compiled()
def plant(nodes: Records, scores: Floats, node_of: Numbers, roots: Ints, span: Floats) -> int:
    """Node 0 stands for none, so that an array of zeros means that no state has a node."""
    used = 1
    for state in roots:
        if not node_of[state]:
            node_of[state] = used
            _create(nodes, scores, used, state, span)
            used += 1
    return used


@compiled()
def open_nodes(
    nodes: Records,
    scores: Floats,
    links: Numbers,
    node_of: Numbers,
    used: Ints,
    opened: Ints,
    graph: tuple[Records, Ints, Numbers, Numbers],
    role: int,
    span: Floats,
) -> None:
    """Give each node its state's goals or its turns. `used` counts the nodes and the links."""
    states, goals, choices, children = graph
    roles = choices.shape[1]
    order, strides = np.empty(roles, np.int64), np.empty(roles, np.int64)
    for number in opened:
        node, state = nodes[number], nodes[number].state
        if node.mover != CLOSED:
            continue
        if not states[state].width:
            node.mover = TERMINAL
            node.solved = node.estimated = node.settled = True
            for column in range(scores.shape[2]):
                for kind in (LOW, HIGH, VALUE):
                    scores[number, kind, column] = goals[state, max(role, column)]
            continue

        stride, movers, first_mover = 1, 0, 0
        for each in range(roles - 1, -1, -1):
            strides[each] = stride
            stride *= choices[state, each]
            if choices[state, each] > 1:
                movers, first_mover = movers + 1, each
        several = role == EVERY_ROLE and movers > 1
        if several:
            node.mover, node.first, node.width = LEADERS, used[1], roles
            used[1] += roles
        for leader in range(roles if several else 1):
            top = number
            if several:
                if choices[state, leader] == 1:
                    continue
                top = links[node.first + leader] = used[0]
                _create(nodes, scores, top, -1, span)
                used[0] += 1
            order[0] = leader if several else first_mover
            if role != EVERY_ROLE and choices[state, role] > 1:
                order[0] = role
            turns = 1
            for each in range(roles):
                if choices[state, each] > 1 and each != order[0]:
                    order[turns] = each
                    turns += 1

            # One turn's nodes are consecutive, and keep in `cursor` the edge chosen so far.
            nodes[top].cursor = states[state].first
            begin, end = top, top + 1
            for turn in range(turns):
                mover, following = order[turn], used[0]
                for inner in range(begin, end):
                    picker = nodes[inner]
                    picker.mover = mover if role == EVERY_ROLE else 0 if mover == role else RIVALS
                    picker.first, picker.width = used[1], choices[state, mover]
                    for choice in range(picker.width):
                        edge = picker.cursor + choice * strides[mover]
                        reached = children[edge] if turn == turns - 1 else -1
                        child = node_of[reached] if reached >= 0 else 0
                        if not child:
                            child = used[0]
                            used[0] += 1
                            _create(nodes, scores, child, reached, span)
                            nodes[child].cursor = edge
                            if reached >= 0:
                                node_of[reached] = child
                        links[used[1]] = child
                        used[1] += 1
                begin, end = following, used[0]
        if several:
            for each in range(roles):
                if choices[state, each] == 1:
                    links[node.first + each] = links[node.first + first_mover]


@compiled(inline="always")
def _tighten(nodes: Records, scores: Floats, links: Numbers, number: int) -> None:
    """Bounds from those of the children."""
    node = nodes[number]
    mover, first, end = node.mover, node.first, node.first + node.width
    if mover == LEADERS:
        for column in range(node.width):
            for kind in (LOW, HIGH):
                scores[number, kind, column] = scores[links[first + column], kind, column]
    elif mover == RIVALS:
        low = high = np.inf
        for link in range(first, end):
            low = min(low, scores[links[link], LOW, 0])
            high = min(high, scores[links[link], HIGH, 0])
        scores[number, LOW, 0], scores[number, HIGH, 0] = low, high
    else:
        least = most = -np.inf
        for link in range(first, end):
            least = max(least, scores[links[link], LOW, mover])
            most = max(most, scores[links[link], HIGH, mover])
        for column in range(scores.shape[2]):
            low, high = least, most
            if column != mover:
                low, high, ceiling = np.inf, -np.inf, np.inf
                for link in range(first, end):
                    child = links[link]
                    if scores[child, HIGH, mover] >= least:
                        low = min(low, scores[child, LOW, column])
                        high = max(high, scores[child, HIGH, column])
                        # A move that is surely among the best caps the others, by pessimism.
                        if scores[child, LOW, mover] == most:
                            ceiling = min(ceiling, scores[child, HIGH, column])
                high = min(high, ceiling)
            scores[number, LOW, column], scores[number, HIGH, column] = low, high
    for column in range(scores.shape[2]):
        if scores[number, LOW, column] < scores[number, HIGH, column]:
            return
    node.solved = node.estimated = node.settled = True
    for column in range(scores.shape[2]):
        scores[number, VALUE, column] = scores[number, LOW, column]


@compiled(inline="always")
def _matters(
    nodes: Records, scores: Floats, links: Numbers, number: int, link: int, minimax: bool
) -> bool:
    """Whether more search of a child could change what is wanted of the node."""
    node, child = nodes[number], links[link]
    if minimax:
        low = max(node.alpha, scores[number, LOW, 0], scores[child, LOW, 0])
        return bool(low < min(node.beta, scores[number, HIGH, 0], scores[child, HIGH, 0]))
    if node.solved or nodes[child].solved:
        return False
    if node.mover == LEADERS:
        return bool(scores[child, LOW, link - node.first] < scores[child, HIGH, link - node.first])
    return bool(scores[child, HIGH, node.mover] >= scores[number, LOW, node.mover])


@compiled(inline="always")
def _enter(nodes: Records, scores: Floats, number: int, parent: int, stamp: int) -> None:
    node = nodes[number]
    if node.entered != stamp:
        node.entered, node.exhausted = stamp, False
    node.parent, node.cursor, node.on_path = parent, 0, True
    node.alpha, node.beta = -np.inf, np.inf
    if parent:
        node.alpha = max(nodes[parent].alpha, scores[parent, LOW, 0])
        node.beta = min(nodes[parent].beta, scores[parent, HIGH, 0])


@compiled(inline="always")
def _leave_path(nodes: Records, number: int) -> None:
    while number:
        nodes[number].on_path = False
        number = nodes[number].parent


@compiled()
def leftmost_leaves(
    nodes: Records,
    scores: Floats,
    links: Numbers,
    roots: Ints,
    stamp: int,
    minimax: bool,
    out: Ints,
) -> int:
    """The first closed nodes that alpha-beta search could come to, were it to prune no more.
    Returns how many, or minus a node on a cycle."""
    found = 0
    for root in roots:
        if nodes[root].solved or nodes[root].entered == stamp:
            continue
        _enter(nodes, scores, root, 0, stamp)
        number = root
        while number:
            node = nodes[number]
            if node.mover == CLOSED:
                out[found] = number
                found += 1
                if found == len(out):
                    _leave_path(nodes, number)
                    return found
            if node.cursor == node.width:
                node.on_path, number = False, node.parent
                continue
            link = node.first + node.cursor
            node.cursor += 1
            if _matters(nodes, scores, links, number, link, minimax):
                child = links[link]
                if nodes[child].on_path:
                    _leave_path(nodes, number)
                    return -int(child)
                if nodes[child].entered != stamp:
                    _enter(nodes, scores, child, number, stamp)
                    number = child
    return found


@compiled(inline="always")
def _select(
    nodes: Records, scores: Floats, links: Numbers, number: int, minimax: bool, stamp: int, c: float
) -> int:
    """The child by UCT, or 0 if none has a leaf to give."""
    node = nodes[number]
    column, sign = max(node.mover, 0), -1.0 if node.mover == RIVALS else 1.0
    weight = c * np.sqrt(np.log(node.visits + 1.0))
    best, best_score = 0, -np.inf
    # Untried children go in an order that differs between nodes.
    offset = (number * 40503 + stamp) % node.width
    for _ in range(node.width):
        offset = offset + 1 if offset + 1 < node.width else 0
        link = node.first + offset
        child = nodes[links[link]]
        if child.entered == stamp and child.exhausted:
            continue
        if not _matters(nodes, scores, links, number, link, minimax):
            continue
        if not child.visits:
            return int(links[link])
        score = weight / np.sqrt(child.visits)
        if node.mover != LEADERS:
            score += sign * scores[links[link] if child.estimated else number, VALUE, column]
        if score > best_score:
            best, best_score = links[link], score
    return best


@compiled()
def _line_length(nodes: Records, scores: Floats, links: Numbers, number: int, scale: float) -> int:
    for length in range(_LONGEST_FOLLOWED):
        link = -1 if nodes[number].solved else _trusted(nodes, scores, links, number, scale)
        if link < 0:
            return max(length - 1, 0)
        number = links[link]
    return _LONGEST_FOLLOWED


@compiled()
def _follow(
    nodes: Records,
    scores: Floats,
    links: Numbers,
    number: int,
    minimax: bool,
    stamp: int,
    scale: float,
) -> int:
    """The trusted child, or 0 if it has no leaf to give."""
    link = -1 if nodes[number].mover == LEADERS else _trusted(nodes, scores, links, number, scale)
    if link < 0 or not _matters(nodes, scores, links, number, link, minimax):
        return 0
    child = nodes[links[link]]
    return 0 if child.entered == stamp and child.exhausted else int(links[link])


@compiled()
def promising_leaves(
    nodes: Records,
    scores: Floats,
    links: Numbers,
    roots: Ints,
    stamp: int,
    minimax: bool,
    out: Ints,
    scale: float,
) -> int:
    """Distinct unsampled nodes, by descents from each root in turn. A visit counts at once, which
    spreads the descents. Returns how many, or minus a node on a cycle.

    Every second descent first follows the best line for some steps. UCT alone seldom gets deep
    into that line, where one refutation that it has missed would change the value.
    """
    found, before = 0, -1
    while found > before:
        before = found
        for root in roots:
            if nodes[root].solved or (nodes[root].entered == stamp and nodes[root].exhausted):
                continue
            _enter(nodes, scores, root, 0, stamp)
            number, following = root, 0
            if found % 2:
                following = (stamp + found // 2) % (
                    _line_length(nodes, scores, links, root, scale) + 1
                )
            while number and (nodes[number].sampled or nodes[number].state < 0):
                child = (
                    _follow(nodes, scores, links, number, minimax, stamp, scale) if following else 0
                )
                following = following - 1 if child else 0
                child = child or _select(nodes, scores, links, number, minimax, stamp, UCT * scale)
                if not child:
                    nodes[number].exhausted, nodes[number].on_path = True, False
                    number = nodes[number].parent
                elif nodes[child].on_path:
                    _leave_path(nodes, number)
                    return -child
                else:
                    _enter(nodes, scores, child, number, stamp)
                    number = child
            if number:
                nodes[number].exhausted = True
                out[found] = number
                found += 1
                while number:
                    nodes[number].visits += 1
                    nodes[number].on_path, number = False, nodes[number].parent
                if found == len(out):
                    return found
    return found


@compiled(inline="always")
def _doubt(nodes: Records, number: int) -> Any:
    """It adds up along a line, since a better move may have been missed at each step."""
    node = nodes[number]
    return 0.0 if node.solved else node.inherited + 1 / np.sqrt(max(1, node.visits))


@compiled(inline="always")
def _trusted(nodes: Records, scores: Floats, links: Numbers, number: int, scale: float) -> int:
    """The link to the child that the mover can best rely on, or -1 if none has an estimate."""
    node = nodes[number]
    column, sign = max(node.mover, 0), -1.0 if node.mover == RIVALS else 1.0
    sure = LOW if sign > 0 else HIGH
    best, best_score = -1, -np.inf
    for link in range(node.first, node.first + node.width):
        child = links[link]
        if nodes[child].estimated:
            score = sign * scores[child, VALUE, column] - CAUTION * scale * _doubt(nodes, child)
            score = max(score, sign * scores[child, sure, column])
            if score > best_score:
                best, best_score = link, score
    return best


@compiled(inline="always")
def _estimate(nodes: Records, scores: Floats, links: Numbers, number: int, scale: float) -> None:
    """The value of the trusted child if that is settled, and otherwise the mean of UCT. A mean
    alone would never quite reach the true value, since it counts every bad move that was tried."""
    node = nodes[number]
    first, end, columns = node.first, node.first + node.width, scores.shape[2]
    all_estimated = all_settled = True
    for link in range(first, end):
        child = links[link]
        all_settled &= nodes[child].settled
        all_estimated &= nodes[child].estimated or not _could_be_best(nodes, scores, number, child)
    best = _trusted(nodes, scores, links, number, scale)
    if best < 0 and not node.sampled:
        return
    node.estimated = True
    if node.mover == LEADERS:
        node.settled = all_settled
    else:
        node.settled = all_estimated and best >= 0 and nodes[links[best]].settled
        node.inherited = _doubt(nodes, links[best]) if node.settled else 0.0
    for column in range(columns):
        if node.mover == LEADERS and nodes[links[first + column]].estimated:
            value = scores[links[first + column], VALUE, column]
        elif node.settled:
            value = scores[links[best], VALUE, column]
            if node.mover >= 0 and column != node.mover:
                wanted = scores[links[best], VALUE, node.mover]
                for link in range(first, end):
                    child = links[link]
                    if nodes[child].settled and scores[child, VALUE, node.mover] == wanted:
                        value = min(value, scores[child, VALUE, column])
        else:
            weights = 1.0 if node.sampled else 0.0
            total = weights * scores[number, PLAYOUTS, column]
            for link in range(first, end):
                child = links[link]
                if nodes[child].estimated:
                    weight = max(1, nodes[child].visits)
                    total, weights = total + weight * scores[child, VALUE, column], weights + weight
            value = total / weights
        low, high = scores[number, LOW, column], scores[number, HIGH, column]
        scores[number, VALUE, column] = min(max(value, low), high)


@compiled(inline="always")
def _could_be_best(nodes: Records, scores: Floats, number: int, child: int) -> Any:
    mover = nodes[number].mover
    if mover == RIVALS:
        return scores[child, LOW, 0] < scores[number, HIGH, 0]
    return mover == LEADERS or scores[child, HIGH, mover] > scores[number, LOW, mover]


@compiled()
def back_up(
    nodes: Records,
    scores: Floats,
    links: Numbers,
    roots: Ints,
    stamp: int,
    scale: float,
    estimating: bool,
) -> None:
    """Refresh each node that this round entered, children first."""
    for root in roots:
        if nodes[root].entered != stamp:
            continue
        nodes[root].entered, nodes[root].parent, nodes[root].cursor = 0, 0, 0
        number = root
        while number:
            node = nodes[number]
            if node.cursor < node.width:
                child = links[node.first + node.cursor]
                node.cursor += 1
                if nodes[child].entered == stamp:
                    nodes[child].entered, nodes[child].parent, nodes[child].cursor = 0, number, 0
                    number = child
                continue
            if node.width and not node.solved:
                _tighten(nodes, scores, links, number)
                if estimating and not node.solved:
                    _estimate(nodes, scores, links, number, scale)
            number = node.parent


@compiled()
def best_choice(nodes: Records, scores: Floats, links: Numbers, number: int, scale: float) -> int:
    """Which child the mover takes. Among equals it is the worst for the others, as is assumed."""
    node = nodes[number]
    proven = scores[number, LOW, node.mover] == scores[number, HIGH, node.mover]
    trusted = _trusted(nodes, scores, links, number, scale)
    if not proven and trusted < 0:
        return 0
    own, theirs = (LOW, HIGH) if proven else (VALUE, VALUE)
    wanted = scores[number if proven else links[trusted], own, node.mover]
    best, least = 0, np.inf
    for choice in range(node.width):
        child = links[node.first + choice]
        eligible = proven or nodes[child].settled or node.first + choice == trusted
        if eligible and scores[child, own, node.mover] == wanted:
            others = scores[child, theirs].sum() - scores[child, theirs, node.mover]
            if others < least:
                best, least = choice, others
    return best
