"""The theory-of-mind negotiator. docs/reference/theory-of-mind.md states its rules."""
