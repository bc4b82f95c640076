"""A T5 that ranks three candidates as people would. This needs the neural extra."""
