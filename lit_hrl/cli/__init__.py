"""The `lit-hrl` command."""
