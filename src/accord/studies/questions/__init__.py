"""Questions about other minds, put to models and poly-agents."""
