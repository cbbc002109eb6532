"""The default encoder."""

from lit_hrl import Encoder


class PlainEncoder(Encoder):
    """Networks see the state and the goal as they are."""
