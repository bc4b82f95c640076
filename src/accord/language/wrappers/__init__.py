"""Models that add one policy each to the model within. `session.py` stacks them."""
