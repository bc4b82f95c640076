"""Structures against a server of fixed latency, and the embedded model beside plain Transformers.

Run it from the repository root: python -m benchmarks.language
"""

import argparse
import copy
import os
import threading
import time
from collections.abc import Callable
from statistics import median

import torch

import accord
from accord.language.backends.engine import Engine, load_engine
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


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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


def batches(name: str, members: int = 8, tokens: int = 32) -> None:
    engine, never = load_engine(name, None), threading.Event()
    model = copy.deepcopy(engine.model)
    model.set_attn_implementation("sdpa")
    plain = Engine(model, engine.tokenizer, PlainRunner(model))
    prompt = Prompt("You play a game.", RECORD, "Write a long post that all players will read.")
    jobs = [
        engine.job(Request(prompt, Span(f"adviser {n}"), 0, max_tokens=tokens))
        for n in range(members)
    ]
    rows = torch.tensor([job.prompt for job in jobs])
    ways = {
        "One at a time": lambda: plain.run(jobs, never),
        "Transformers' generate, as a batch": lambda: model.generate(
            rows, attention_mask=torch.ones_like(rows), do_sample=True, max_new_tokens=tokens
        ),
        "Accord": lambda: engine.run(jobs, never),
        "Accord, with the record seen before": lambda: engine.run(jobs, never),
    }
    plain.run(jobs[:1], never)  # Pages the weights in.
    print(f"\n| {members} replies of {tokens} tokens to {rows.shape[1]} | Seconds |\n|---|---|")
    for way, work in ways.items():
        print(f"| {way} | {seconds(work):.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL.removeprefix("hf:"))
    options = parser.parse_args()
    latencies()
    batches(options.model)


if __name__ == "__main__":
    main()
