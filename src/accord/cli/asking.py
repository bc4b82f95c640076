"""`accord ask`, `evaluate` and `prompts`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from accord.cli import common, limits, studies
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.api.asking import Answer

_STRUCTURES = (
    "mono, tree, pool, two-way-pool, dynamic-pool, vote, or cot for a chain of thought. Add a "
    "depth or size as in pool:5, and nest as in vote:3/cot:2."
)
_Depth = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Of a tree. Other structures get as many agents as that tree has."
    ),
]
_Prompts = Annotated[
    str | None, typer.Option(metavar="FILE", help="Templates that replace Accord's own.")
]


def ask(
    question: Annotated[str, typer.Argument(help="The question, with any story that it needs.")],
    choices: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The possible answers. [default: free text]"),
    ] = None,
    model: common.Model = None,
    structure: Annotated[str | None, typer.Option(metavar="NAME", help=_STRUCTURES)] = None,
    depth: _Depth = None,
    size: Annotated[int | None, typer.Option(metavar="N", help="Of a pool, vote or cot.")] = None,
    temperature: Annotated[float, typer.Option(help="0 always takes the likeliest token.")] = 0.7,
    pick: Annotated[
        Literal["likeliest", "draw"], typer.Option(help="How a choice follows from its likelihood.")
    ] = "likeliest",
    max_tokens: Annotated[int, typer.Option(metavar="N", help="The longest reply.")] = 128,
    advice_tokens: Annotated[
        int, typer.Option(metavar="N", help="The longest reply of a sub-agent.")
    ] = 64,
    window: Annotated[
        int | None, typer.Option(metavar="TOKENS", help="Trim prompts to fit this context window.")
    ] = None,
    prompts: _Prompts = None,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Put one question to a language model, or to a poly-agent made of them."""
    with common.console(stderr=True).status("Asking"):
        from accord.api import asking
        from accord.language.defaults import DEFAULT_MODEL

        answer = asking.ask(
            question,
            common.split_quoted(choices),
            model=DEFAULT_MODEL if model is None else model,
            structure=structure,
            depth=depth,
            seed=seed,
            size=size,
            temperature=temperature,
            pick=pick,
            max_tokens=max_tokens,
            advice_tokens=advice_tokens,
            window=window,
            prompts=prompts,
        )
    limits.end_if_dry(as_json)
    if as_json:
        common.print_json({**answer.to_dict(), "spent": limits.spent()})
    else:
        _show(answer)


def _show(answer: "Answer") -> None:
    out = common.console()
    table = common.table("Sub-agent", "Says")
    for event in answer.events:
        node, said = event.payload["node"], event.payload
        if event.kind == "reply" and node and "refused" not in said:
            words = " ".join(said.get("choice", said["text"]).split())
            table.add_row(node, printable(words) + " [...]" * said.get("cut_off", False))
        elif event.kind == "unusable":
            table.add_row(node, "(no usable reply)")
    if table.rows:
        out.print(table, "")
    text = "\n".join(map(printable, answer.answer.expandtabs().splitlines()))
    out.print(f"Answer: {text}", style="bold")
    if answer.likelihoods:
        ranked = sorted(answer.likelihoods.items(), key=lambda item: -item[1])[:8]
        out.print(printable("Likelihoods: " + ", ".join(f"{k} {v:.0%}" for k, v in ranked)))
    if answer.cut_off:
        print("The answer is cut off. Raise --max-tokens for the rest.", file=sys.stderr)
    if any(event.kind == "trimmed" for event in answer.events):
        print("A prompt was trimmed to fit the context window. --json says how.", file=sys.stderr)
    out.print(common.usage_line(vars(answer), limits.spent()["cached"]))


def evaluate(
    questions: Annotated[
        str,
        typer.Argument(help="A CSV, JSON or JSONL file of questions, or paper, hi-tom or bigtom."),
    ],
    model: common.Model = None,
    structure: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{_STRUCTURES} Repeat it to compare with the first."),
    ] = None,
    depth: _Depth = None,
    items: Annotated[
        int | None, typer.Option(metavar="N", help="Questions to sample. [default: all]")
    ] = None,
    prompts: _Prompts = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of its store.")] = Path(
        "accord-evaluate"
    ),
    seed: common.Seed = 0,
    jobs: studies.Jobs = None,
    rerun_changed: studies.RerunChanged = False,
    as_json: common.Json = False,
) -> None:
    """Score models and poly-agents on your questions, or on sets about other minds."""
    from accord.core.validation import validate
    from accord.language.mind import Mind, MindSettings
    from accord.studies import report
    from accord.studies.questions.sets import PAPER
    from accord.studies.runner import RunOptions
    from accord.studies.study_file import plan_study

    agents = []
    names: list[str | None] = [*structure] if structure else [None]
    for name in names:
        is_sized = name and all(":" in part or part.lower() == "mono" for part in name.split("/"))
        given = {"model": model, "structure": name, "depth": None if is_sized else depth}
        given = {key: value for key, value in given.items() if value is not None}
        mind = Mind(validate(MindSettings, {**given, "prompts": prompts}, None))
        more = f",prompts={prompts}" if prompts else ""
        if questions.lower() == PAPER:  # Asked many times, so each answer must be a new draw.
            more += ",pick=draw"
        agents.append(f"llm:model={mind.settings.model},structure={mind.structure}{more}")
    study = {"title": f"Questions: {questions}", "seed": seed, "events": True, "items": items}
    plan = plan_study({**study, "questions": questions, "agents": agents}, name="evaluate")
    summary = studies.run_shown(plan, out, RunOptions(jobs, None, True, rerun_changed), as_json)
    written = report(out)
    if as_json:
        common.print_json({**written, "spent": limits.spent()})
    else:
        for section in written["tables"]:
            table = common.table(*map(printable, section["headers"]))
            for row in section["rows"]:
                table.add_row(*map(printable, row))
            common.console().print(printable(section["title"]), style="bold")
            common.console().print(table, "")
        print(f"Report: {written['report']}")
    studies.exit_if_troubled(summary)


def prompts() -> None:
    """Print the prompt templates, as a file to edit and pass as --prompts."""
    from accord.language.templates import built_in_text

    print(built_in_text(), end="")
