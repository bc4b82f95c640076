"""A Transformers model and its tokenizer, from a folder or the Hugging Face Hub."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from accord.core.errors import InputError, quote


class AutoLanguageModel:
    """Loads a causal model or an encoder-decoder, in bfloat16 where that is safe and faster."""

    @staticmethod
    def from_pretrained(name: str, dtype: Any, **how: Any) -> Any:
        config = AutoConfig.from_pretrained(name, **how)
        # T5 was trained in bfloat16 too, though it is saved in float32.
        is_half = config.is_encoder_decoder or config.dtype == torch.bfloat16
        dtype = torch.bfloat16 if is_half and torch.cpu._is_avx512_bf16_supported() else dtype
        kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        return kind.from_pretrained(name, dtype=dtype, **how)


def load_pretrained(auto_class: Any, name: str, kind: str) -> tuple[Any, Any]:
    """`kind` says what sort of model was expected. Code that comes with a model is never run."""
    had_bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        # Most processors are slower in the half precision that models are saved in.
        model = auto_class.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
    except Exception as error:
        cause = quote(str(error).strip().partition("\n")[0], 300)
        raise InputError(
            f"{name} cannot be loaded: {cause}. Name {kind}, by its folder or as on the "
            "Hugging Face Hub."
        ) from None
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
    return model.eval(), tokenizer
