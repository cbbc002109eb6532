"""Subgoal spaces."""
