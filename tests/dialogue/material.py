"""Small dialogues and encoders for the tests of the neural agent."""

from functools import cache
from itertools import permutations
from pathlib import Path

from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import Corpus, Dialogue

EXAMPLES = Path(__file__).parents[2] / "examples"
DIALOGUES, WATCHTOWER = EXAMPLES / "dialogues.jsonl", EXAMPLES / "watchtower.toml"
MINILM, FLAN = "sentence-transformers/all-MiniLM-L6-v2", "google/flan-t5-small"
GOODS = ("rope", "salt", "oil")


def bargain(first, second):
    def wish(name, order):
        return {"speaker": name, "text": f"I badly need {order[0]}, and keep your {order[2]}."}

    characters = [{"name": "Ada", "priorities": first}, {"name": "Ben", "priorities": second}]
    return Dialogue(
        scene={"name": "quay", "characters": characters, "things": [{"name": g} for g in GOODS]},
        turns=[
            wish("Ada", first),
            wish("Ben", second),
            {"speaker": "Ada", "text": f"Then take the {second[0]}."},
        ],
    )


@cache
def mixed_corpus():
    """Speech, actions, emotes and priorities."""
    orders = list(permutations(GOODS))
    bargains = [bargain(order, orders[n - 1]) for n, order in enumerate(orders)]
    splits = read_corpus(DIALOGUES).splits
    return Corpus(
        "mixed",
        {
            "train": [*splits["train"][:2], *bargains[:3]],
            "valid": [*splits["valid"], bargains[3]],
            "test": [*splits["test"], *bargains[4:]],
        },
    )


@cache
def _tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(MINILM)


def save_small_bert(folder, width=16, seed=0):
    """Untrained, for tests of the machinery around an encoder."""
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(seed)
    sizes = {"hidden_size": width, "intermediate_size": width}
    config = BertConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    _tokenizer().save_pretrained(folder)
    return str(folder)
