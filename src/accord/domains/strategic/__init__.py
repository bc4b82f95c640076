"""Negotiation over the moves of a GDL game."""
