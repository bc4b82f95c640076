"""Gul and Harré, Artificial Intelligence with Social and Strategic Awareness."""
