"""Ways for a head to learn."""
