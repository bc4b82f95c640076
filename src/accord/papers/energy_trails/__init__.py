"""Tilleman, Smart Negotiators for a Smarter Grid."""
