"""Games as environments for reinforcement learning, and trained policies as negotiators."""
