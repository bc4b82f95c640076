"""Domains whose deals give a value to each of several issues, as in Genius."""
