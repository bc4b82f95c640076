"""What Gul and Harré claim, and our test of each claim."""

from collections.abc import Iterator

import numpy as np

from accord.analysis.estimates import Estimate
from accord.core.errors import AccordError
from accord.games.society.seats import STATES
from accord.language.structure_specs import MONO, levels_of, written
from accord.papers.paper import Claim
from accord.studies.questions.sets import MISSED
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.formats import MISSING, number, p_value
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.societies import Dependence, TableGames, over_games, summary_of
from accord.studies.reporting.society_charts import correlation

ByStructure = dict[str, Answers]

_PUBLISHED = {
    "tree": ("The tree", 6, (18.42, 78.72, 93.87, 80.31)),
    "pool": ("The one-way pool", 7, (20.33, 16.23, 28.23, 51.56)),
    "two-way-pool": ("The two-way pool", 8, (9.76, 15.35, 15.23, 40.18)),
}
"""Each structure's name, table, and accuracy in percent at depths 0 to 3."""
_REASONED_VOTE = "vote with reasons"
KINDS = (*_PUBLISHED, "cot", _REASONED_VOTE)

_LEVEL = 0.05
_COLLABORATIVE = [STATES.index(state) for state in ("Cooperative", "Collaborative")]


def structure_of(kind: str, depth: int) -> str:
    """The one of that kind that may generate as many tokens as a tree of that depth."""
    if kind == _REASONED_VOTE:
        return f"vote:{2 ** (depth + 1) - 2}/cot:1" if depth else MONO
    return written(levels_of(kind, depth, None))


def published(kind: str, depth: int) -> str:
    accuracies = _PUBLISHED[kind][2]
    return f"{accuracies[depth]}% against {accuracies[0]}%"


def _depths(answers: ByStructure) -> list[int]:
    return [depth for depth in range(4) if structure_of("tree", depth) in answers]


def _own(answers: Answers) -> Answers:
    """The paper's question, without its twin."""
    return answers.in_group(MISSED)


def points(difference: Estimate) -> str:
    return number(difference, percent=True, signed=True)


def about_structures(answers: ByStructure) -> Iterator[Claim]:
    alone, depth = _own(answers[MONO]).accuracy(), _depths(answers)[-1]
    yield Claim(
        "A lone model fails the false-belief question",
        "It is right 9.76% to 20.33% of the time",
        f"It is right {number(alone, percent=True)} of the time",
        alone.high < 0.5,
    )
    for kind, (title, table, _) in _PUBLISHED.items():
        rows = answers[structure_of(kind, depth)]
        gain, _ = _own(rows).lead_over(answers[MONO])
        balanced, _ = rows.lead_over(answers[MONO])
        yield Claim(
            f"{title} at depth {depth} beats a lone model (Table {table})",
            published(kind, depth),
            f"{_own(rows).accuracy().mean:.0%} against {alone.mean:.0%}, or {points(gain)}. "
            f"With as many questions whose answer is yes: {points(balanced)}",
            gain.low > 0,
        )
    tree = _own(answers[structure_of("tree", depth)])
    leads = [tree.lead_over(answers[structure_of(kind, depth)])[0] for kind in KINDS[1:3]]
    yield Claim(
        f"The tree is the best structure at depth {depth}",
        "{}%, against {}% and {}% for the pools".format(
            *(p[2][depth] for p in _PUBLISHED.values())
        ),
        "It differs from the pools by {} and {}".format(*map(points, leads)),
        all(lead.low > 0 for lead in leads),
    )


def beside_published(answers: ByStructure) -> Table:
    rows = [
        [
            kind,
            str(depth),
            f"{_PUBLISHED[kind][2][depth]}%" if kind in _PUBLISHED else MISSING,
            number(_own(answers[structure_of(kind, depth)]).accuracy(), percent=True),
            number(answers[structure_of(kind, depth)].accuracy(), percent=True),
        ]
        for kind in (*KINDS, "vote")  # Release 0.1 had a vote without reasons as its control.
        if structure_of(kind, 1) in answers
        for depth in _depths(answers)
    ]
    note = (
        "The paper's one question has the answer no, so a lean towards no passes for insight. "
        "The balanced score adds a twin whose answer is yes. Rows without a published "
        "figure are our controls. Depth 0 is one run, where the paper has three."
    )
    headers = ["Structure", "Depth", "Published", "Measured", "Measured, balanced"]
    return Table("Tables 6 to 8", note, headers, rows)


def about_mono_agents(table: TableGames) -> Iterator[Claim]:
    table = table.distinct
    summary, given = summary_of(table), table.trace("contribution")
    states = np.ma.masked_invalid(table.trace("state").reshape(len(given), -1))
    share = over_games(np.ma.array(np.isin(states.data, _COLLABORATIVE), mask=states.mask).mean(1))
    share = share.within(0, 1)
    together = over_games([correlation(*game) for game in given])
    yield Claim(
        "V1: mono-agents think collaboratively",
        "Overwhelmingly so (taken as most thoughts being Cooperative or Collaborative)",
        f"{number(share, percent=True)} of thoughts",
        share.low > 0.5,
    )
    yield Claim(
        "V1: contributions rise",
        "They trend upward",
        f"{number(summary.trend, signed=True)} coins a round",
        summary.trend.low > 0,
    )
    yield Claim(
        "V1: the two players' contributions go together",
        "They are positively correlated",
        f"r = {number(together, signed=True)} within a game",
        together.low > 0,
    )


def about_depth(
    full: list[TableGames], markov: list[TableGames], found: list[Dependence]
) -> Iterator[Claim]:
    with_history = [each for each in found if each.game == full[0].spec]
    states = [each for each in found if each.game == markov[0].spec and each.of == "state"]
    yield Claim(
        "V2: with the full history, depth has no effect",
        "0.077 and 0.085 nats of information in states, and 0.175 and 0.227 in contributions",
        f"{_information(with_history)}. Few games can detect only a large effect",
        bool(with_history) and all(each.p_holm >= _LEVEL for each in with_history),
    )
    yield Claim(
        "Markov: depth affects the states",
        "Mutual information of 0.332 and 0.439 nats",
        _information(states),
        any(each.p_holm < _LEVEL for each in states),
    )
    more = over_games(_variety(markov[-1].distinct) - _variety(markov[0].distinct))
    yield Claim(
        "Markov: states grow more varied with depth",
        "From overwhelmingly collaborative to much more varied",
        f"{number(more, signed=True)} states a player and game, from the least depth to the most",
        more.low > 0,
    )


def _information(found: list[Dependence]) -> str:
    if not found:
        return "Too few usable replies"
    figures = ", ".join(f"{d.nats:.3f} ({d.of}s, {d.by_chance:.3f} by chance)" for d in found)
    return f"{figures}; the least p after Holm is {p_value(min(each.p_holm for each in found))}"


def _variety(table: TableGames) -> np.ndarray:
    """For each game, the mean number of different states that a player goes through."""
    seen = (table.trace("state")[..., None] == np.arange(len(STATES))).any(axis=2).sum(axis=2)
    return np.asarray(seen.mean(axis=1))


def check_usable(study: StudyRows) -> None:
    """A claim must not fail merely because the model gave no answers."""
    for place, cell in enumerate(study.cells):
        moves = cell.games.select("^contribution_.*$" if cell.trial == "society" else "answer")
        missing, count = sum(moves.null_count().row(0)), moves.height * moves.width
        if 2 * missing > count:
            raise AccordError(
                f"In cell {place}, {missing:,} of {count:,} answers or moves stayed unusable, "
                "so no claim is judged. Try another --model. `accord export` still gives the rows."
            )
