"""Apart, so that the command line's help can name it without loading anything."""

DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"
