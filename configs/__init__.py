"""The presets that `-c NAME` finds."""
