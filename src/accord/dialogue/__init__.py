"""Agents that talk and act from a graph of what they believe."""
