"""The hf: path on tiny models with random weights: templates, thinking, and packing."""

import json
import sqlite3
import threading
from contextlib import closing
from itertools import pairwise

import pytest
import torch
from tokenizers import Tokenizer, decoders, models
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

import accord
from accord.language.backends.packed import PackedRunner, fastest_runner
from accord.language.backends.runner import PlainRunner

NEVER = threading.Event()
TURNS = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}bot: "
SHOWN = "user: You read with care and answer questions.\n\n"
QUESTION = "Is it?\nOptions: Y, N\n\nReply with one of these and nothing else: Y, N.\nbot: "
PLAIN = f"system: You read with care and answer questions.\nuser: {QUESTION}"
LONGROPE = {
    "rope_type": "longrope",
    "rope_theta": 10_000.0,
    "short_factor": [1.0] * 4,
    "long_factor": [1.1, 2.0, 4.0, 8.0],
    "original_max_position_embeddings": 32,
}


def tiny(kind, **settings):
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "vocab_size": 110}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8}
    sizes |= {"max_position_embeddings": 512, "initializer_range": 0.2}
    sizes |= dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0)
    torch.manual_seed(0)
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **sizes | settings)).eval()


def saved(folder, template, model=None):
    letters = ["<eos>", "\n", *map(chr, range(32, 127))]
    inner = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    inner.decoder = decoders.Fuse()
    inner.add_special_tokens(["<think>", "</think>", "<|channel>", "<channel|>"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=inner, eos_token="<eos>")
    tokenizer.chat_template = template
    model = model(tokenizer) if model else tiny("llama")
    for each in (model, tokenizer):
        each.save_pretrained(folder)
    return f"hf:{folder}", model, tokenizer


def chain(*tokens):
    """A model that writes each of these tokens after the one before, and otherwise at random."""

    def build(tokenizer):
        model = tiny("llama", hidden_size=128, tie_word_embeddings=False)
        with torch.no_grad():
            model.model.embed_tokens.weight.copy_(500 * torch.eye(110, 128))
            ids = tokenizer.convert_tokens_to_ids(tokens)
            for before, after in pairwise(ids):
                model.lm_head.weight[after, before] = 10
        return model

    return build


def chance_of_yes(model, tokenizer, text):
    with torch.inference_mode():
        logits = model(torch.tensor([tokenizer.encode(text)])).logits[0, -1]
    return pytest.approx(logits[tokenizer.encode("YN")].softmax(0)[0].item(), abs=1e-4)


def scored(name):
    return accord.ask("Is it?", ["Y", "N"], model=name).likelihoods["Y"]


@pytest.mark.parametrize(
    ("template", "read"),
    [
        (TURNS, PLAIN),
        (TURNS + "<think>{{ '\n' }}", PLAIN + "<think>\n\n</think>\n\n"),
        (TURNS + "<think></think>", PLAIN + "<think></think>"),
        (TURNS + "<|channel>thought{{ '\n' }}", PLAIN + "<|channel>thought\n<channel|>"),
        (TURNS.replace("messages", "messages if m.role != 'system'"), SHOWN + QUESTION),
        ("{{ raise_exception('No') if messages[0].role == 'system' }}" + TURNS, SHOWN + QUESTION),
    ],
    ids=["plain", "opens", "closes", "gemma", "drops the system role", "refuses it"],
)
def test_options_are_scored_with_the_instructions_and_after_any_thinking(tmp_path, template, read):
    name, model, tokenizer = saved(tmp_path, template)
    assert scored(name) == chance_of_yes(model, tokenizer, read)


def test_a_model_that_opens_its_own_thinking_is_given_an_empty_thought(tmp_path):
    name, model, tokenizer = saved(tmp_path, TURNS, chain(" ", "<think>", "S", "<eos>"))
    assert scored(name) == chance_of_yes(model, tokenizer, PLAIN + "<think>\n</think>\n\n")


def test_so_is_one_that_thinks_only_about_some_questions(tmp_path):
    ends_with_the_prompt = "{{ messages[0].content }}{{ messages[-1].content }}"
    name, model, tokenizer = saved(tmp_path, ends_with_the_prompt, chain(".", "<think>"))
    read = "You read with care and answer questions." + QUESTION.removesuffix("\nbot: ")
    assert scored(name) == chance_of_yes(model, tokenizer, read + "<think>\n</think>\n\n")


def test_thinking_between_special_tokens_is_left_out(tmp_path):
    writer = chain(" ", "a", "<|channel>", "S", "<channel|>", "o", "k", "<eos>")
    assert accord.ask("Why?", model=saved(tmp_path, TURNS, writer)[0]).answer == "ok"


@pytest.mark.parametrize(
    ("ending", "settings", "is_kept"),
    [
        ("<think></think>", {}, True),
        ("<think>", {}, False),
        ("<think></think>", {"rope_parameters": LONGROPE}, False),
    ],
)
def test_a_likelihood_that_was_stored_unchecked_is_kept_only_if_sound(
    tmp_path, ending, settings, is_kept
):
    name, *_ = saved(tmp_path / "model", TURNS + ending, lambda _: tiny("llama", **settings))
    with accord.model_policy(cache=tmp_path / "old.sqlite"):
        right = scored(name)
        with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection, connection:
            old = {"text": "", "cut_off": False, "likelihoods": [0.125, 0.875], "trimmed": None}
            connection.execute("UPDATE replies SET reply = ?", (json.dumps(old),))
        assert scored(name) == (0.125 if is_kept else pytest.approx(right, abs=1e-4))


@pytest.mark.parametrize(
    ("kind", "settings", "runner"),
    [
        ("llama", {}, PackedRunner),
        ("qwen3_moe", {"num_experts": 2, "num_experts_per_tok": 1}, PackedRunner),
        ("llama", {"rope_parameters": {"rope_type": "dynamic", "factor": 4.0}}, PackedRunner),
        ("llama", {"rope_parameters": LONGROPE}, PlainRunner),
        ("llama", {"rope_parameters": LONGROPE, "initializer_range": 0.002}, PlainRunner),
        (
            "phi3",
            {"rope_parameters": LONGROPE, "original_max_position_embeddings": 32},
            PlainRunner,
        ),
        ("gemma2", {"layer_types": ["full_attention"] * 2, "initializer_range": 0.02}, PlainRunner),
        ("mistral", {"layer_types": ["full_attention"] * 2, "sliding_window": 16}, PlainRunner),
        ("mamba", {}, PlainRunner),
    ],
)
def test_a_batch_gives_each_row_the_logits_that_it_has_alone(kind, settings, runner):
    model = tiny(kind, **settings)
    long = tuple(range(3, 80))
    rows = [long, long[:10], long[5:37]]  # The last passes its 32nd token while it is written.
    with torch.inference_mode():
        whole = [*rows, *((*row, 7) for row in rows), *((*row, 7, 8) for row in rows)]
        expected = torch.stack([model(torch.tensor([row])).logits[0, -1] for row in whole])
        chosen = fastest_runner(model)
        found = [chosen.begin([(row, 2) for row in rows], NEVER)]
        found += [chosen.extend(dict.fromkeys(range(3), token)) for token in (7, 8)]
    assert torch.allclose(torch.cat(found), expected, atol=1e-4)
    assert type(chosen) is runner
