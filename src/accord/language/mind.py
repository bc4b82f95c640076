"""A model with its structure and wording: what a question, a player or a negotiator asks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from accord.core.validation import AnyCase, Settings
from accord.language.backends.registry import checked_name, model_class
from accord.language.choices import options_of
from accord.language.defaults import DEFAULT_MODEL
from accord.language.model import Prompt, Reply, Request, Responder
from accord.language.routes import Effort, Route, checked_server
from accord.language.session import Session
from accord.language.spans import Span
from accord.language.structure_specs import KINDS, MAX_DEPTH, levels_of, written
from accord.language.templates import Templates
from accord.language.wrappers.answering import Answering

_Tokens = Annotated[int, Field(ge=1, le=100_000)]


class ModelSettings(Settings):
    """Which model answers."""

    model: Annotated[str, AfterValidator(checked_name)] = Field(
        DEFAULT_MODEL, description="hf:NAME, openai:NAME, a plug-in's name, or module:Class"
    )
    server: Annotated[str, AfterValidator(checked_server)] | None = Field(
        None, description="Of an openai: model: NAME for NAME_BASE_URL and NAME_API_KEY, or a URL"
    )
    effort: Annotated[Effort, AnyCase] | None = Field(
        None, description="The reasoning effort of an openai: model, such as low or high"
    )

    @property
    def route(self) -> str:
        """The name by which sessions, caches and studies know it."""
        return str(Route(self.model, self.server, self.effort))

    @model_validator(mode="after")
    def _check_route(self) -> Self:
        if (self.server or self.effort) and not self.model.startswith("openai:"):
            raise ValueError("server and effort need a model on a server: model=openai:NAME")
        return self


class MindSettings(ModelSettings):
    structure: str | None = Field(
        None, description="mono, tree, pool, two-way-pool, dynamic-pool, vote or cot; nest with /"
    )
    depth: Annotated[int, Field(ge=0, le=MAX_DEPTH)] | None = Field(
        None, description="Of a tree. Other structures get as many agents as that tree has"
    )
    size: Annotated[int, Field(ge=0)] | None = Field(
        None, description="Of a pool, vote or cot, in place of a depth"
    )
    temperature: float = Field(0.7, ge=0, le=2, description="0 always takes the likeliest token")
    pick: Annotated[Literal["likeliest", "draw"], AnyCase] = Field(
        "likeliest", description="likeliest, or draw an option by its likelihood"
    )
    max_tokens: _Tokens = Field(128, description="The longest reply")
    advice_tokens: _Tokens = Field(64, description="The longest reply of a sub-agent")
    window: Annotated[int, Field(ge=64)] | None = Field(
        None, description="The context window in tokens, if it is less than the model's own"
    )
    prompts: str | None = Field(None, description="A file of templates that replace Accord's")

    @model_validator(mode="after")
    def _check(self) -> Self:
        levels_of(self.structure, self.depth, self.size)
        return self


class PersonaSettings(MindSettings):
    persona: str = Field("plain", description="plain, kind, stubborn, cunning, or a sentence")


class Mind:
    def __init__(self, settings: MindSettings) -> None:
        model_class(settings.model)  # A wrong name is refused before any game starts.
        self.settings, self.words = settings, Templates(settings.prompts)
        self._levels = levels_of(settings.structure, settings.depth, settings.size)
        self.structure = written(self._levels)

    def seated(
        self, session: Session, seed: int, seat: int = 0, insists: bool = False
    ) -> "SeatModel":
        settings = self.settings
        name = settings.route
        thinks = partial(session.thinks_unmarked, name, self.words("answer.probe"))
        model: Responder = Answering(session.model(name), name, self.words, thinks)
        for number, level in reversed(list(enumerate(self._levels, 1))):
            model = KINDS[level.kind](model, level.size, self.words, settings.advice_tokens, number)
        blank = Request(
            Prompt(""),
            Span(),
            seed,
            seat,
            max_tokens=settings.max_tokens,
            temperature=settings.temperature,
            draws=settings.pick == "draw",
            window=settings.window,
            insists=insists,
        )
        return SeatModel(model, blank, self.words)


class SeatModel:
    """A mind in one seat of one repetition. Both methods raise UnusableReplyError."""

    def __init__(self, model: Responder, blank: Request, words: Templates) -> None:
        self._model, self._blank, self._words = model, blank, words

    async def write(
        self,
        prompt: Prompt,
        span: Span,
        objection: Callable[[str], str | None] | None = None,
        placeholder: str | None = None,
    ) -> Reply:
        request = replace(self._blank, prompt=prompt, span=span, objection=objection)
        return await self._model.reply(replace(request, placeholder=placeholder))

    async def choose(
        self, prompt: Prompt, span: Span, choices: Sequence[str], costliest: int = 0
    ) -> tuple[int, Reply]:
        """The options are part of the task, so that sub-agents see them too."""
        options, words = options_of(choices), self._words
        if options.lettered:
            lines = map("{}. {}".format, options.labels, options.texts)
            listing = words("answer.lettered_options", options="\n".join(lines))
            form = words("answer.lettered_form")
        else:
            listing = words("answer.options", options=", ".join(options.texts))
            form = words("answer.form", options=", ".join(options.texts))
        prompt = replace(prompt, listing=listing, form=form)
        request = replace(self._blank, prompt=prompt, span=span, options=options)
        reply = await self._model.reply(replace(request, placeholder=options.labels[costliest]))
        assert reply.choice is not None
        return reply.choice, reply
