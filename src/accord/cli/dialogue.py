"""`accord dialogue`: training, evaluation and the download."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from accord import dialogue
from accord.cli import common, dialogue_chat, priorities
from accord.rendering.words import printable

app = typer.Typer(
    no_args_is_help=True,
    help="An agent with a mental-state graph: train it, measure it and talk to it.",
)

_Data = Annotated[
    str,
    typer.Option(metavar="SOURCE", help="casino, light, play, or a file or folder of dialogues."),
]
_Questions = Annotated[
    str, typer.Option(metavar="SOURCE", help="social-iqa, or the folder of its files.")
]
_Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder of its checkpoints.")]
_RESUME = "Progress is saved every minute: run the same command again to resume."


def _option(about: str, default: object) -> Any:
    """The default is the library's, which --help must not import."""
    return typer.Option(help=f"{about} [default: {default}]", show_default=False)


@app.command()
def train(
    data: _Data,
    out: _Out,
    model: Annotated[
        str | None, _option("hybrid, continuous, discrete, bi-ranker or cross-ranker.", "hybrid")
    ] = None,
    encoder: Annotated[
        str | None, _option("A hub name or a folder.", "sentence-transformers/all-MiniLM-L6-v2")
    ] = None,
    tune_encoder: Annotated[
        bool, typer.Option("--tune-encoder", help="Train the encoder too. This wants a GPU.")
    ] = False,
    epochs: Annotated[int | None, _option("The best on validation data is kept.", 8)] = None,
    patience: Annotated[
        int | None, _option("Stop early after this many epochs without a better score.", "never")
    ] = None,
    batch: Annotated[int | None, _option("Views of dialogues in each step.", 16)] = None,
    learning_rate: Annotated[float | None, _option("At its peak.", 0.001)] = None,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Train a ranker of speech, actions and emotes, or resume its training."""
    settings = _given(model=model, encoder=encoder, tune_encoder=tune_encoder, seed=seed)
    settings |= _given(epochs=epochs, patience=patience, batch=batch, learning_rate=learning_rate)
    with common.resumable(_RESUME):
        result = dialogue.train(data, out, progress=True, **settings)
    _show_training(result, as_json, ["eval", str(out), "--data", data])


@app.command("eval")
def evaluate(
    ranker: Annotated[str, typer.Argument(help="A folder that train wrote, tf-idf or frequency.")],
    data: _Data,
    split: Annotated[str, typer.Option(help="train, valid, test or unseen.")] = "test",
    utility: dialogue_chat.Utility = None,
    as_json: common.Json = False,
) -> None:
    """Measure how often a ranker picks what was really said and done."""
    from accord.dialogue.evaluation import STAGES

    result = dialogue.evaluate(ranker, data, split=split, utility=utility, progress=True)
    if as_json:
        common.print_json(result)
        return
    out, tasks = common.console(), result["tasks"]
    heading = "{model} on {data}, {split} split (dialogues: {dialogues:,})".format(**result)
    out.print(printable(heading), style="bold")
    stages = [stage for stage in STAGES if any(task[stage] for task in tasks.values())]
    table = common.table(
        "Task", "Cases", "Chance", *map(STAGES.__getitem__, stages), numbers_from=1
    )
    for name, task in tasks.items():
        rates = (_percent(task[stage]) for stage in stages)
        table.add_row(name, f"{task['examples']:,}", f"{task['chance']:.1%}", *rates)
    out.print(table, "Each is the share ranked first, with its 95% interval.", sep="\n")
    for name, task in tasks.items():
        if task["weight"] is not None:
            out.print(f"The blend's weight for {name}, from the valid split: {task['weight']:.2f}")
        if task["gold_refused"]:
            out.print(f"Real actions that the mask refused: {task['gold_refused']:,}")
        if task["gold_unlisted"]:
            out.print(f"Real actions that were no candidate, so missed: {task['gold_unlisted']:,}")
    if utility and "blend" not in stages:
        out.print("No blend was fitted, since the data has no valid split.")
    _show_skipped(result)


@app.command()
def train_utility(
    out: _Out,
    base: Annotated[
        str | None, _option("A T5's hub name or folder.", "google/flan-t5-small")
    ] = None,
    data: _Questions = "social-iqa",
    questions: Annotated[int | None, _option("Train on this many.", "all")] = None,
    epochs: Annotated[int | None, _option("The best on held-out questions is kept.", 1)] = None,
    batch: Annotated[int | None, _option("Questions in each step.", 16)] = None,
    learning_rate: Annotated[float | None, _option("At its peak.", 0.0003)] = None,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Fine-tune a utility model on Social IQa, or resume its training."""
    settings = _given(base=base, questions=questions, seed=seed)
    settings |= _given(epochs=epochs, batch=batch, learning_rate=learning_rate)
    with common.resumable(_RESUME):
        result = dialogue.train_utility(out, data=data, progress=True, **settings)
    _show_training(result, as_json, ["eval-utility", str(out), "--data", data])


@app.command()
def eval_utility(
    model: Annotated[
        str, typer.Argument(help="A folder that train-utility wrote, or a T5's hub name or folder.")
    ] = "google/flan-t5-base",
    data: _Questions = "social-iqa",
    as_json: common.Json = False,
) -> None:
    """Measure a utility model's accuracy on Social IQa's dev questions."""
    result = dialogue.evaluate_utility(model, data=data, progress=True)
    if as_json:
        common.print_json(result)
    else:
        accuracy = result["accuracy"]
        print(f"{printable(model)}: {_percent(accuracy)} of {accuracy['n']:,} questions")


app.command()(dialogue_chat.chat)
app.command()(priorities.priorities)


@app.command()
def download(
    url: Annotated[
        str | None, typer.Option(help="A mirror's folder. [default: ParlAI's own]")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Fetch LIGHT's official dialogues, 158 MB, and check them."""
    from accord.dialogue.data.light_files import BASE_URL, download_light
    from accord.dialogue.progress import showing

    with showing() as show:
        folder = download_light(url or BASE_URL, show)
    if as_json:
        common.print_json({"folder": str(folder)})
    else:
        print(f"LIGHT is in {folder}\nNext: accord dialogue train --data light --out DIR")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _show_training(result: dict[str, Any], as_json: bool, next_command: list[str]) -> None:
    if as_json:
        common.print_json(result)
        return
    table = common.table("Epoch", "Loss", *result["epochs"][0]["validation"], numbers_from=0)
    for number, epoch in enumerate(result["epochs"], 1):
        scores = (f"{score:.1%}" for score in epoch["validation"].values())
        table.add_row(str(number), f"{epoch['loss']:.3f}", *scores)
    common.console().print(table)
    _show_skipped(result)
    print(
        "Scores are on validation data. Kept epoch {kept}, after {seconds:,.0f} s.".format(**result)
    )
    print(f"Next: accord dialogue {shlex.join(next_command)}")


def _show_skipped(result: dict[str, Any]) -> None:
    if result.get("skipped"):
        print(f"Records of the data that gave no dialogue: {result['skipped']:,}")


def _percent(rate: dict[str, Any] | None) -> str:
    if rate is None:
        return ""
    interval = (
        "" if rate["low"] is None else f" [{100 * rate['low']:.1f}, {100 * rate['high']:.1f}]"
    )
    return f"{rate['mean']:.1%}{interval}"
