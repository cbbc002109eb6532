"""Advantage-weighted regression. Equation numbers are the ESD paper's."""

import math

from torch import Tensor

from lit_hrl import Lesson, Losses, Objective, in_range


class WeightedRegression(Objective):
    """The head imitates each choice in proportion to exp(β A).

    Args:
        temperature: β. The higher, the more only the best choices count.
        max_weight: The cap on a weight.
        normalize: Divide the weights by their mean over the batch.
    """

    regimes = ("offline",)
    needs = ("advantage",)

    def __init__(self, temperature: float = 3.0, max_weight: float = 100.0, normalize: bool = False) -> None:
        super().__init__()
        self.temperature = in_range("The objective's temperature", temperature, least=0)
        self.max_weight, self.normalize = in_range("The objective's max_weight", max_weight, above=0), normalize

    def losses(self, lesson: Lesson) -> Losses:
        """E[exp(β A) loss]: Eq. 22 and 23 with a diffusion head, Eq. 6 with a Gaussian one."""
        advantage = lesson.advantage()
        weight, share = self.weights(advantage), self._log_weights(advantage).softmax(0)
        used = len(share) * share if self.normalize else weight
        return {
            "loss": (used * lesson.head_loss()).mean(),
            "advantage": advantage.mean(),
            "weight": weight.mean(),
            "effective_samples": 1 / share.square().sum(),  # Kish's
        }

    def weights(self, advantage: Tensor) -> Tensor:
        return self._log_weights(advantage).exp()

    def _log_weights(self, advantage: Tensor) -> Tensor:
        return (self.temperature * advantage).clamp(max=math.log(self.max_weight))
