"""A tokenizer's chat template: prompts to tokens, and a reply's tokens to text."""

from typing import Any

from jinja2 import TemplateError

from accord.language.backends.runner import Tokens
from accord.language.model import Prompt
from accord.language.thinking import MARKERS, end_of_thinking, shows_thinking

SAMPLE = Prompt("Sample instructions.", task="Is 91 a prime number?")


class Chat:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        added = tokenizer.added_tokens_decoder
        special = {n for n, token in added.items() if token.special}
        thinking = " ".join([*MARKERS, *MARKERS.values()])
        self._hidden = {n for n in special if added[n].content not in thinking}
        self._markers = [added[n].content for n in sorted(special)]
        try:
            self._has_system_role = SAMPLE.instructions in self._rendered(SAMPLE.messages())
            drops_instructions = not self._has_system_role
        except TemplateError:
            self._has_system_role = drops_instructions = False
        lead_in = self._rendered(self._messages(SAMPLE)).rpartition(SAMPLE.task)[2]
        self._prefill = _closing(end_of_thinking(lead_in))
        """Follows the template, to end any thinking before the reply begins."""
        is_closed = shows_thinking(lead_in) and not self._prefill
        known = " ".join([str(tokenizer.chat_template), *(each.content for each in added.values())])
        may_think = shows_thinking(known) or "<|channel|>" in known
        self.is_plain = not drops_instructions and (is_closed or not may_think)
        """Whether the template alone passes on instructions, and keeps the model from thinking."""

    def skip_own_thinking(self, start: str) -> None:
        """Given how the model starts a reply, prefill an empty thought if it opens one itself."""
        self._prefill += _empty_thought(start)

    def tokens(self, prompt: Prompt) -> Tokens:
        text = self._rendered(self._messages(prompt)) + self._prefill
        is_bare = not self._tokenizer.chat_template
        return tuple(self._tokenizer.encode(text, add_special_tokens=is_bare, verbose=False))

    def encoded(self, text: str) -> Tokens:
        return self._encoded(self._defused(text))

    def skipping(self, token: int) -> Tokens:
        """An empty thought, if this token opens one."""
        return self._encoded(_empty_thought(self.decoded([token])))

    def decoded(self, tokens: list[int]) -> str:
        """Without special tokens, except those that set thinking apart."""
        shown = [each for each in tokens if each not in self._hidden]
        return str(self._tokenizer.decode(shown, clean_up_tokenization_spaces=False))

    def _encoded(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _messages(self, prompt: Prompt) -> list[dict[str, str]]:
        return prompt.messages() if self._has_system_role else prompt.one_turn()

    def _rendered(self, messages: list[dict[str, str]]) -> str:
        messages = [{**each, "content": self._defused(each["content"])} for each in messages]
        if not self._tokenizer.chat_template:
            return "".join(f"{message['content']}\n\n" for message in messages)
        how = {"add_generation_prompt": True, "tokenize": False, "enable_thinking": False}
        return str(self._tokenizer.apply_chat_template(messages, **how))

    def _defused(self, text: str) -> str:
        """Text that spells a marker such as <|im_start|> must not become that marker."""
        for marker in self._markers:
            text = text.replace(marker, f"{marker[0]} {marker[1:]}")
        return text


def _empty_thought(start: str) -> str:
    """Of the kind that a reply opens, if it opens any."""
    opened = (opener for opener in MARKERS if start.lstrip().startswith(opener))
    return next((opener + _closing(MARKERS[opener]) for opener in opened), "")


def _closing(end: str) -> str:
    """Models that end their thinking with a tag learnt to write it on a line of its own."""
    return f"\n{end}\n\n" if end.startswith("</") else end
