"""Ways to pick subgoals that need no training."""
