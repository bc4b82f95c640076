"""The tabling prover: the reference reasoner, and the one for games too large to ground."""
