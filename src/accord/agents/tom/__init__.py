"""The theory-of-mind negotiator. docs/theory-of-mind.md states its rules."""
