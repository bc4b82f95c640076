"""The thesis's experiment, with each departure of its program from its text."""
