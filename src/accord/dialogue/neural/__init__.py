"""The rankers, their training and their checkpoints. This needs the neural extra."""
