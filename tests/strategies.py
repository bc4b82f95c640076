"""Small random scenarios, with the lopsided hands and odd scores that generators never make."""

from hypothesis import strategies as st

from accord.domains.trails.colored import goal_tiles


def boards(size, colours):
    row = st.text("0123456789"[:colours], min_size=size, max_size=size)
    return st.lists(row, min_size=size, max_size=size)


def hands(colours, most):
    hand = st.lists(st.integers(0, most), min_size=colours, max_size=colours)
    return st.lists(hand, min_size=2, max_size=2)


def scores(**defaults):
    odd = st.fixed_dictionaries({key: st.sampled_from([0, 7, 50, 100, 400]) for key in defaults})
    return st.just(defaults) | odd


@st.composite
def colored_scenarios(draw):
    size, colours = draw(st.sampled_from([3, 5])), draw(st.integers(1, 4))
    return {
        "kind": "colored-trails",
        "board": draw(boards(size, colours)),
        "hands": draw(hands(colours, 2 if colours < 3 else 1)),
        "goals": [draw(st.sampled_from(goal_tiles(size))) for _ in range(2)],
        "scores": draw(scores(goal=500, step=100, chip=50)),
    }


@st.composite
def energy_scenarios(draw):
    size, colours = draw(st.sampled_from([3, 5])), draw(st.integers(1, 3))
    count = draw(st.integers(1, 3))
    composition = st.text("012", min_size=colours, max_size=colours)
    profile = st.fixed_dictionaries(
        {
            "compositions": st.lists(composition, min_size=count, max_size=count),
            "main": st.integers(0, count - 1),
        }
    )
    return {
        "kind": "energy-trails",
        "boards": [draw(boards(size, colours)) for _ in range(count)],
        "hands": draw(hands(colours, 2)),
        "catalogue": {name: draw(profile) for name in "abc"},
        "profiles": [draw(st.sampled_from("abc")) for _ in range(2)],
        "scoring": draw(st.sampled_from(["competitive", "cooperative"])),
        "scores": draw(
            scores(main=1000, goal=500, step=100, chip=50, shared_main=750, shared_goal=250)
        ),
    }
