"""What the agent can say from its own graph, where its data has no line that fits the scene."""
