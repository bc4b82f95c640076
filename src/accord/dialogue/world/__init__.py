"""The symbolic mind: from a scene to a graph, and what actions do to it."""
