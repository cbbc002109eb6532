"""Simulators, their goals and their scores."""
