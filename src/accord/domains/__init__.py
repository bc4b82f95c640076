"""The problems that can be negotiated."""
