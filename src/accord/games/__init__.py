"""The one loop, and the rules that run on it: protocols, games of stages and societies."""
