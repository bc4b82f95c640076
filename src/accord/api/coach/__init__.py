"""Looks back on a negotiation for one seat: what it gave away, and the best deal that was there."""
