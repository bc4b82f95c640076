"""The options that limit calls to language models, for every command that can make such calls."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from accord.cli import common
from accord.core.errors import InputError


def _options(
    max_calls: Annotated[
        int | None, typer.Option(metavar="N", help="Stop rather than call models more often.")
    ] = None,
    max_total_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="Stop rather than use more tokens in all.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the calls to models, and make none.")
    ] = False,
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", help="Calls under way at once. [default: 16, or 64 for hf:]"),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For one call. [default: 120, or none for hf:]"),
    ] = None,
    retries: Annotated[int, typer.Option(metavar="N", help="After a call fails.")] = 5,
    cache: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where replies are kept. [default: with the study, or in ~/.cache/accord]",
        ),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor keep replies.")
    ] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Take every reply from the cache.")
    ] = False,
) -> None:
    """Only its signature is used."""


def limited(command: Callable[..., None]) -> Callable[..., None]:
    """The command with those options added, and run under the policy that they give."""
    own, added = inspect.signature(command), inspect.signature(_options).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        from accord.language.errors import ModelError
        from accord.language.policy import model_policy

        limits = {name: arguments.pop(name) for name in added}
        no_cache = limits.pop("no_cache")
        if no_cache and limits["cache"]:
            raise InputError("Give --cache or --no-cache, not both.")
        with model_policy(**{**limits, "cache": limits["cache"] or not no_cache}) as spent:
            try:
                command(**arguments)
            except ModelError as error:
                if spent.tokens and not no_cache and not hasattr(error, "__notes__"):
                    error.add_note("The replies so far are cached: run it again to resume.")
                raise

    parameters = [*own.parameters.values(), *added.values()]
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def spent() -> dict[str, int]:
    from accord.language.policy import current_policy

    return current_policy()[1].to_dict()


def show_spent() -> None:
    if (count := spent())["calls"] or count["cached"]:
        line = "Models: {calls:,} calls sent, {tokens:,} tokens, {cached:,} replies from the cache."
        print(line.format(**count), file=sys.stderr)


def end_if_dry(as_json: bool) -> None:
    """A dry run's replies are placeholders, so its only result is the count."""
    from accord.language.policy import current_policy

    if not current_policy()[0].dry_run:
        return
    if as_json:
        common.print_json({"dry_run": True, **spent()})
    else:
        print(
            "This would take about {calls:,} calls and {tokens:,} tokens, if every reply is "
            "usable. {cached:,} more replies are in the cache.".format(**spent())
        )
    raise typer.Exit
