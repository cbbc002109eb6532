"""The deterministic policy gradient, with a share of imitation: TD3, DDPG+BC and HIDI."""

from lit_hrl import Lesson, Losses, Objective


class PolicyGradient(Objective):
    """The head climbs the critic's Q through its own sample: -weight * Q(s, g, π(s, g)) + cloning * loss.

    Args:
        weight: The weight of Q. It is η in HIDI.
        cloning: The weight of the head's own loss on the choices in the data: L_dm in HIDI, α in DDPG+BC.
        normalize: Divide Q by its mean size, so that the balance does not depend on the scale of rewards.
    """

    needs = ("q",)

    def __init__(self, weight: float = 1.0, cloning: float = 0.0, normalize: bool = False) -> None:
        super().__init__()
        self.weight, self.cloning, self.normalize = weight, cloning, normalize

    def losses(self, lesson: Lesson) -> Losses:
        q = lesson.q(lesson.proposal())
        scale = q.detach().abs().mean() + 1e-6 if self.normalize else 1.0
        losses = {"gradient_loss": -self.weight * q.mean() / scale}
        if self.cloning:
            losses["cloning_loss"] = self.cloning * lesson.head_loss().mean()
        return losses
