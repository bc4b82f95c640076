"""The Queue-Stack utility by trying every choice of places to give and every order to push."""

from itertools import combinations, groupby, permutations


def push(stack, resources, capacity):
    """The new stack, the places in `resources` that complete a product, and the number spoiled."""
    stack, sales, spoiled = list(stack), [], 0
    for place, resource in enumerate(resources):
        if any(other != resource for other in stack):
            spoiled += len(stack)
            stack.clear()
        stack.append(resource)
        if len(stack) == capacity:
            sales.append(place)
            stack.clear()
    return stack, sales, spoiled


def worth(stack, queue, rules, weights):
    """Of holding these."""
    sales = push(stack, queue, rules.capacity)[1]
    blocks = [len(list(block)) for _, block in groupby([*stack, *queue])]
    base = sum(length / rules.capacity for length in blocks) / len(blocks) if blocks else 0
    future = sum(weights.patience ** (place // rules.push + 1) for place in sales)
    return future + weights.blocks * base + weights.stock * sum(blocks)


def utility(holdings, given, received, rules, weights):
    """None if the queue does not hold what is given."""
    incoming = [kind for kind, count in enumerate(received) for _ in range(count)]
    options = []
    for places in combinations(range(len(holdings.queue)), sum(given)):
        removed = [holdings.queue[place] for place in places]
        if tuple(map(removed.count, range(rules.types))) == given:
            queue = [each for place, each in enumerate(holdings.queue) if place not in places]
            for order in set(permutations(incoming)):
                stack, sales, spoiled = push(holdings.stack, order, rules.capacity)
                now = len(sales) - weights.waste * spoiled
                options.append(now + worth(stack, queue, rules, weights))
    return max(options) + weights.balance * (sum(received) - sum(given)) if options else None
