"""The voting game and the public goods game, in which seats think, talk and then move."""
