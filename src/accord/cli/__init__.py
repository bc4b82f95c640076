"""The command line: a thin shell over the library. Heavy imports wait until a command runs."""
