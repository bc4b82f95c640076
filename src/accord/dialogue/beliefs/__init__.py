"""Beliefs about beliefs, from stories of entering, leaving, moving and telling."""
