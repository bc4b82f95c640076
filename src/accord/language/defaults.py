"""Apart, so that the command line's help can name it without loading anything."""

DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
"""The smallest of those tried that beats chance on false beliefs."""
READING_MODEL = "hf:google/flan-t5-large"
"""What `model="default"` means where a model helps to read a text."""
