"""The fast reasoner: ground rules, compiled to a Boolean circuit that runs many states at once."""
