"""A voice for any negotiator: it listens and speaks, and the mind within decides."""
