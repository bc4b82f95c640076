"""The least unmet demand on a campus, by trying every division of small, whole-numbered pools."""

from itertools import product


def unmet(demand, movable, allocation):
    short = [max(wanted - held, 0) for wanted, held in zip(demand, allocation, strict=True)]
    spare = sum(max(held - wanted, 0) for wanted, held in zip(demand, allocation, strict=True))
    return sum(short) - min(spare, sum(map(min, short, movable)))


def least_unmet(demands, movables, rights):
    """Arguments are indexed [building][period]. Nobody may have more unmet than on its rights."""
    before = list(map(unmet, demands, movables, rights))
    divisions = [
        [parts for parts in product(range(pool + 1), repeat=len(rights)) if sum(parts) == pool]
        for pool in map(sum, zip(*rights, strict=True))
    ]
    best = sum(before)
    for by_period in product(*divisions):
        after = list(map(unmet, demands, movables, zip(*by_period, strict=True)))
        if all(now <= then for now, then in zip(after, before, strict=True)):
            best = min(best, sum(after))
    return best
