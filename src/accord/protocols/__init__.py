"""The rules by which seats reach a deal."""
