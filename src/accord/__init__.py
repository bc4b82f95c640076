"""Agents that negotiate and reason about other minds."""
