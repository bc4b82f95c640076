"""The usual budget for grounding, apart so that the command line can show it without NumPy."""

SECONDS = 10.0
MEGABYTES = 2_000
