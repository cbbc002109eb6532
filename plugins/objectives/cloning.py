"""Behaviour cloning."""

from lit_hrl import Lesson, Losses, Objective


class Cloning(Objective):
    """The head imitates every choice in the data alike."""

    def losses(self, lesson: Lesson) -> Losses:
        return {"loss": lesson.head_loss().mean()}
