"""Structures against a server of fixed latency, and the embedded model beside plain Transformers.

Run it from the repository root: python -m benchmarks.language
"""

import argparse
import copy
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import torch
from transformers import DynamicCache

import accord
from accord.language.backends.engine import Engine, Job, load_engine
from accord.language.backends.packed import fastest_runner
from accord.language.backends.pretrained import AutoLanguageModel, load_pretrained
from accord.language.backends.runner import PlainRunner
from accord.language.defaults import DEFAULT_MODEL
from accord.language.model import Prompt, Request
from accord.language.spans import Span
from tests.language.server import ChatServer

LATENCY = 0.5
STRUCTURES = ("mono", "tree:4", "pool:30", "vote:31", "dynamic-pool:14", "two-way-pool:6")
RECORD = tuple(
    f'Round {n // 2 + 1}, Player {n % 2} posted: "I will put in {n} coins if you do the same."'
    for n in range(10)
)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def latencies() -> None:
    def ask(structure: str, concurrency: int | None = None) -> tuple[int, float]:
        with accord.model_policy(cache=False, concurrency=concurrency) as spent:
            taken = seconds(
                lambda: accord.ask("Why?", ["yes", "no"], model="openai:m", structure=structure)
            )
        return spent.calls, taken / LATENCY

    print("| Structure | Calls | Latencies |\n|---|---|---|")
    with ChatServer(LATENCY) as server:
        os.environ |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": ""}
        ask("mono")  # Imports the client.
        for structure in STRUCTURES:
            calls, taken = zip(*(ask(structure) for _ in range(3)), strict=True)
            print(f"| {structure} | {calls[0]} | {median(taken):.1f} |", flush=True)
        print("| tree:4, one call at a time | {} | {:.1f} |".format(*ask("tree:4", 1)))


def generate(model: Any, jobs: Sequence[Job], with_cache: bool) -> None:
    """One padded batch. With the prompt cache, the beginning that all share is computed once."""
    prompts, cache = [list(job.prompt) for job in jobs], DynamicCache(config=model.config)
    shared = os.path.commonprefix(prompts)[:-1] if with_cache else []  # noqa: RUF071
    if shared:
        model(torch.tensor([shared]), cache=cache, use_cache=True, logits_to_keep=1)
        cache.batch_repeat_interleave(len(jobs))
    width, start = max(map(len, prompts)), len(shared)
    rows = torch.tensor([[*shared, *[-1] * (width - len(p)), *p[start:]] for p in prompts])
    how = {"do_sample": True, "max_new_tokens": jobs[0].max_tokens, "pad_token_id": 0}
    model.generate(rows.clamp(min=0), attention_mask=(rows >= 0).long(), cache=cache, **how)


def in_precision(name: str, dtype: Any) -> Engine:
    model, tokenizer = load_pretrained(AutoLanguageModel, name, "a causal model")
    model = model.to(dtype)
    return Engine(model, tokenizer, fastest_runner(model))


def precisions(name: str, members: int = 32, tokens: int = 8) -> None:
    loaders = {
        "float32": lambda: in_precision(name, torch.float32),
        "hf:": lambda: load_engine(name, None, False),
        "hf-int8:": lambda: load_engine(name, None, True),
    }
    prompt, never = Prompt("", RECORD, "Write a long post."), threading.Event()
    print(f"\nCPU seconds\n| Precision | To read | To write {members} replies of {tokens} tokens |")
    for precision, load in loaders.items():
        engine = load()
        jobs = [engine.job(Request(prompt, Span(), n, max_tokens=tokens)) for n in range(members)]
        runs = ([replace(jobs[0], max_tokens=1)], jobs)
        taken = (seconds(partial(engine.run, each, never), time.process_time) for each in runs)
        print("| {} | {:.1f} | {:.1f} |".format(precision, *taken), flush=True)


@torch.inference_mode()
def batches(name: str, members: int = 8, tokens: int = 32) -> None:
    loaded, never = in_precision(name, torch.float32), threading.Event()
    model = copy.deepcopy(loaded.model)
    model.set_attn_implementation("sdpa")
    plain = Engine(model, loaded.tokenizer, PlainRunner(model))

    def jobs_of(players: int) -> list[Job]:
        task = "Write a long post that all players will read."
        prompts = [Prompt(f"You are seat {n} of {players}.", RECORD, task) for n in range(players)]
        return [
            loaded.job(Request(prompts[n % players], Span(f"adviser {n}"), 0, max_tokens=tokens))
            for n in range(members)
        ]

    ways: dict[str, Callable[[list[Job]], object]] = {
        "One at a time": lambda jobs: plain.run(jobs, never),
        "Transformers' generate, as a batch": lambda jobs: generate(model, jobs, False),
        "The same, with its prompt cache": lambda jobs: generate(model, jobs, True),
        "Accord": lambda jobs: loaded.run(jobs, never),
        "Accord, with the record seen before": lambda jobs: loaded.run(jobs, never),
    }
    cases = [jobs_of(1), jobs_of(2)]
    plain.run([replace(cases[0][0], max_tokens=1)], never)  # Pages the weights in.
    print(f"\nCPU seconds for {members} replies of {tokens} tokens to {len(cases[0][0].prompt)}")
    print("| Way | One player's sub-agents | Two players' |\n|---|---|---|")
    for way, work in ways.items():
        taken = (seconds(partial(work, jobs), time.process_time) for jobs in cases)
        print("| {} | {:.1f} | {:.1f} |".format(way, *taken), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL.removeprefix("hf:"))
    parser.add_argument("--precisions", action="store_true", help="Compare these alone")
    options = parser.parse_args()
    if options.precisions:
        precisions(options.model)
        return
    latencies()
    batches(options.model)


if __name__ == "__main__":
    main()
