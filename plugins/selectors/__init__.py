"""Subgoal selectors."""
