"""Small games for tests, and a generator of rules that use every part of the language."""

import numpy as np

REASONERS = ["circuit", "prover"]

ONE_STEP = """
(role a)
(init start)
(legal a go)
(<= (next over) (does a go))
(<= terminal (true over))
(goal a 100)
"""

# A token moves over a graph with cycles. It scores if it could still get home.
MAZE = """
(ROLE Walker) (role (guard 1))
(init (at a)) (init (time 0))
(edge a b) (edge b c) (edge c a) (edge c d) (edge d e) (edge e d)
(later 0 1) (later 1 2) (later 2 3)
(<= (open ?x ?y) (not (true (shut ?x))) (edge ?x ?y))
(<= (reach ?y) (or (true (at ?x)) (reach ?x)) (open ?x ?y))
(<= (legal walker (go (to ?y))) (distinct ?x ?y) (reach ?y) (true (at ?x)))
(legal walker stay)
(<= (legal (guard 1) (shut ?x)) (edge ?x ?y) (not (or (true (at ?x)) (true (shut ?x)))))
(<= (next (at ?y)) (does walker (go (to ?y))))
(<= (next (at ?x)) (does walker stay) (true (at ?x)))
(<= (next (shut ?x)) (does (guard 1) (shut ?x)))
(<= (next (time ?n)) (later ?m ?n) (true (time ?m)))
(<= terminal (true (time 3)))
(<= (goal walker 100) (reach a))
(<= (goal walker 0) (not (reach a)))
(<= (goal (guard 1) 30) (true (at d)))
(<= (goal (guard 1) 70) (not (true (at d))))
"""


def random_rules(seed):
    """Layers of relations with recursion, negation, `or` and `distinct`, in shuffled order."""
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    def condition(names):
        first, second = pick(["?x", "?y", "1"]), pick(["?x", "?y", "(f 2)"])
        name = pick(names)
        return f"(true (p {first} {second}))" if name == "p" else f"({name} {first} {second})"

    def rule(head, positive, negative, *more):
        body = ["(thing ?x)", "(thing ?y)", condition(positive), *more]
        extras = [
            f"(not {condition(negative)})",
            f"(or {condition(positive)} (not {condition(negative)}))",
            "(distinct ?x ?y)",
            "(not (distinct ?x 0))",
        ]
        body += [extra for extra in extras if rng.random() < 0.3]
        return f"(<= {head} {' '.join(rng.permutation(body))})"

    things, roles = ["0", "1", "(f 2)"], [f"r{n}" for n in range(1 + seed % 3)]
    lines = [f"(thing {thing})" for thing in things]
    lines += [f"(init (p {x} {y}))" for x in things for y in things if rng.random() < 0.5]
    lower = ["p"]
    for layer in range(3):
        pair = [f"a{layer}", f"b{layer}"]
        for name in pair:
            lines.append(rule(f"({name} ?x ?y)", lower, lower))
            lines.append(rule(f"({name} ?y ?x)", pair, lower))
            lines.append(f"(<= ({name} ?x ?z) ({pick(pair)} ?x ?y) ({pick(lower + pair)} ?y ?z))")
        lower = lower + pair
    lines = [line.replace("(p ?y ?z)", "(true (p ?y ?z))") for line in lines]
    for role in roles:
        lines += [f"(legal {role} wait)", rule(f"(legal {role} (m ?x ?y))", lower, lower)]
        lines.append(f"(<= (next (p ?x ?y)) (does {role} (m ?y ?x)))")
        lines.append(rule(f"(wins {role})", lower, lower))
    lines.append(rule("(next (p ?x ?y))", lower, lower, "(not (does r0 (m ?x ?y)))"))
    lines.append(rule("negotiate", lower, lower))
    lines += [
        "(init (step 0)) (after 0 1) (after 1 2) (after 2 3) (<= terminal (true (step 3)))",
        "(<= (next (step ?n)) (true (step ?m)) (after ?m ?n))",
        "(<= (goal ?r 90) (wins ?r)) (<= (goal ?r 10) (role ?r) (not (wins ?r)))",
    ]
    return "\n".join([*(f"(role {role})" for role in roles), *rng.permutation(lines)])


def all_at_once(roles, numbers, rounds):
    """Each role names a number in every round, and wins if its last one is 0."""
    return f"""
    {" ".join(f"(role r{n})" for n in range(roles))}
    {" ".join(f"(number {n})" for n in range(numbers))}
    {" ".join(f"(after {n} {n + 1})" for n in range(rounds))}
    (init (round 0)) (<= (next (round ?n)) (true (round ?m)) (after ?m ?n))
    (<= (legal ?r (say ?n)) (role ?r) (number ?n))
    (<= (next (said ?r ?n)) (does ?r (say ?n)))
    (<= terminal (true (round {rounds})))
    (<= (goal ?r 100) (true (said ?r 0)))
    (<= (goal ?r 0) (role ?r) (not (true (said ?r 0))))
    """
