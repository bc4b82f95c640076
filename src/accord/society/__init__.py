"""The voting game and the public goods game, for players who think, talk and then move."""
