"""A loaded model: chat to tokens, then tokens to text or to the likelihood of each option."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import torch

from accord.core.errors import InputError
from accord.language.backends.chat import SAMPLE, Chat
from accord.language.backends.int8 import quantise
from accord.language.backends.packed import fastest_runner
from accord.language.backends.pretrained import AutoLanguageModel, load_pretrained
from accord.language.backends.runner import Runner, Tokens, window_of
from accord.language.backends.seq2seq import Seq2SeqRunner
from accord.language.choices import Options
from accord.language.errors import ModelSetupError, TooLongError
from accord.language.model import Reply, Request

_END = -1
"""Among the tokens that may come next in an option: that it is complete."""
_OPENING = 5
"""Enough tokens to show whether a reply opens with thinking."""


@dataclass(frozen=True, eq=False)
class Job:
    prompt: Tokens
    max_tokens: int = 0
    temperature: float = 0
    seed: int = 0
    spellings: Sequence[Sequence[Tokens]] = ()
    """For each option, the ways to write it."""
    forks: dict[Tokens, list[int]] = field(default_factory=dict)
    """The beginnings after which spellings part, with the tokens that can follow each."""
    may_think: bool = True
    """Whether the options are to be scored after an empty thought, should the model open one."""

    @property
    def rows(self) -> list[Tokens]:
        return [self.prompt + fork for fork in self.forks] if self.spellings else [self.prompt]


class Engine:
    def __init__(self, model: Any, tokenizer: Any, runner: Runner) -> None:
        self.model, self.tokenizer, self._runner = model, tokenizer, runner
        self._window = window_of(model)
        ends = model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {
            None
        }
        self._chat, self._lock = Chat(tokenizer), threading.Lock()
        sample = self._chat.tokens(SAMPLE)
        if tokenizer.chat_template and len(sample) + _OPENING <= self._window:
            (start,) = self.run([Job(sample, _OPENING)], threading.Event())
            self._chat.skip_own_thinking(start.text)

    def job(self, request: Request) -> Job:
        prompt = self._chat.tokens(request.prompt)
        if request.options:
            spellings = self._spellings(request.options)
            job = Job(prompt, spellings=spellings, forks=_forks(spellings))
            room = max(map(len, job.forks)) + 1
        else:
            room = min(request.max_tokens, self._window // 2)
            job = Job(prompt, room, request.temperature, request.own_seed)
        window = min(self._window, request.window or self._window)
        if len(prompt) + room > window:
            raise TooLongError((window - room) / len(prompt))
        return job

    def run(self, jobs: Sequence[Job], closing: threading.Event) -> list[Reply]:
        """Nothing, if `closing` is set before the end."""
        replies: dict[Job, Reply] = {}
        after_thinking: dict[Job, Job] = {}
        with self._lock, torch.inference_mode():
            for batch in self._batches(jobs):
                rows = [(row, job.max_tokens) for job in batch for row in job.rows]
                logits = self._runner.begin(rows, closing)
                if logits is None:
                    return []
                writing, start = {}, 0
                for job in batch:
                    if not job.spellings:
                        writing[start] = job
                    elif job.may_think and (
                        skip := self._chat.skipping(int(logits[start].argmax()))
                    ):
                        after_thinking[job] = replace(
                            job, prompt=job.prompt + skip, may_think=False
                        )
                    else:
                        replies[job] = self._scored(job, logits[start : start + len(job.forks)])
                    start += len(job.rows)
                replies |= self._written(writing, logits[list(writing)], closing)
                self._runner.end()
        if after_thinking:
            replies |= zip(
                after_thinking, self.run([*after_thinking.values()], closing), strict=False
            )
        return [] if closing.is_set() else [replies[job] for job in jobs]

    def _batches(self, jobs: Sequence[Job]) -> Iterator[list[Job]]:
        """Sorted, so that prompts which begin alike fall into one batch."""
        batch: list[Job] = []
        held = 0
        for job in sorted(jobs, key=lambda job: job.prompt):
            size = sum(map(len, job.rows)) + job.max_tokens
            if batch and held + size > self._runner.capacity:
                yield batch
                batch, held = [], 0
            batch.append(job)
            held += size
        if batch:
            yield batch

    def _scored(self, job: Job, logits: Any) -> Reply:
        """The chance that the model writes each option, if it may write nothing else."""
        chances = {}
        for (fork, following), row in zip(job.forks.items(), logits.double(), strict=True):
            ended = row[list(self._ends)].logsumexp(0)
            scores = torch.stack([ended if token == _END else row[token] for token in following])
            chances[fork] = dict(zip(following, scores.softmax(0).tolist(), strict=True))
        likelihoods = [0.0] * len(job.spellings)
        for index, spellings in enumerate(job.spellings):
            for spelling in spellings:
                chance = 1.0
                for length, token in enumerate((*spelling, _END)):
                    chance *= chances.get(spelling[:length], {token: 1.0})[token]
                likelihoods[index] += chance
        total = sum(likelihoods)
        return Reply("", len(job.prompt), 1, likelihoods=[each / total for each in likelihoods])

    def _written(
        self, jobs: dict[int, Job], logits: Any, closing: threading.Event
    ) -> dict[Job, Reply]:
        generators = {row: torch.Generator().manual_seed(job.seed) for row, job in jobs.items()}
        written: dict[int, list[int]] = {row: [] for row in jobs}
        active = list(jobs)
        while active and not closing.is_set():
            for row, scores in zip(active, logits, strict=True):
                written[row].append(_drawn(scores, jobs[row].temperature, generators[row]))
            active = [
                row
                for row in active
                if written[row][-1] not in self._ends and len(written[row]) < jobs[row].max_tokens
            ]
            if active:
                logits = self._runner.extend({row: written[row][-1] for row in active})
        return {
            job: Reply(
                self._chat.decoded([token for token in written[row] if token not in self._ends]),
                len(job.prompt),
                len(written[row]),
                cut_off=not self._ends.intersection(written[row][-1:]),
            )
            for row, job in jobs.items()
        }

    def _spellings(self, options: Options) -> list[list[Tokens]]:
        """A model opens its reply with a capital, whatever the option's own first letter."""
        return [
            sorted({self._chat.encoded(x) for x in (label, label[0].upper() + label[1:])})
            for label in options.labels
        ]


def _forks(spellings: Sequence[Sequence[Tokens]]) -> dict[Tokens, list[int]]:
    following = defaultdict(set)
    for spelling in (spelling for ways in spellings for spelling in ways):
        for length, token in enumerate((*spelling, _END)):
            following[spelling[:length]].add(token)
    return {
        fork: sorted(tokens)
        for fork, tokens in sorted(following.items())
        if len(tokens) > 1 or not fork
    }


def _drawn(scores: Any, temperature: float, generator: Any) -> int:
    if not temperature:
        return int(scores.argmax())
    chances = ((scores.double() - scores.max()) / temperature).softmax(0).cumsum(0)
    point = torch.rand(1, generator=generator, dtype=torch.float64) * chances[-1]
    return int(torch.searchsorted(chances, point))


@lru_cache(maxsize=4)
def load_engine(name: str, weights: str | None, in_int8: bool) -> Engine:
    """`weights` tells apart what one folder holds at different times."""
    # Without VNNI, sums of products of bytes overflow, and the replies would be wrong.
    if in_int8 and not torch.cpu._is_vnni_supported():
        raise ModelSetupError(f"hf-int8: needs a processor with AVX-512 VNNI. Write hf:{name}.")
    try:
        model, tokenizer = load_pretrained(AutoLanguageModel, name, "a model that writes text")
    except InputError as error:
        raise ModelSetupError(f"hf:{error}") from None
    if model.config.is_encoder_decoder:
        if in_int8:
            raise ModelSetupError(f"hf-int8: cannot run an encoder-decoder. Write hf:{name}.")
        return Engine(model, tokenizer, Seq2SeqRunner(model, tokenizer.eos_token_id))
    if in_int8:
        quantise(model)
    return Engine(model, tokenizer, fastest_runner(model))
