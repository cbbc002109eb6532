"""From presets, files and flags to one configuration."""
