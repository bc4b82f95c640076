"""Readers of dialogues and questions."""
