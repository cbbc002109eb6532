"""Classifier guidance (Dhariwal and Nichol, 2021). Equation numbers are the ESD paper's."""

from typing import Literal

from torch import Tensor

from lit_hrl import in_range

from .cloning import Cloning


class Guidance(Cloning):
    """The head imitates every choice alike, and when it acts a classifier f steers its sampling (Eq. 19).

    Args:
        classifier: With "advantage", f = exp(β A). With "q", f = 1 + (1 - γ) Q, which is Q shifted to be positive.
        scale: ω, and with "advantage" ω β.
    """

    regimes = ("offline",)

    def __init__(self, classifier: Literal["q", "advantage"] = "advantage", scale: float = 1.0) -> None:
        super().__init__()
        self.classifier, self.scale = classifier, in_range("The objective's scale", scale, least=0)

    def guidance(self, q: Tensor, discount: float) -> Tensor:
        """ω log f. The V in A = Q - V has no slope in the choice, and so is left out."""
        return self.scale * (q if self.classifier == "advantage" else (1 + (1 - discount) * q).clamp(min=1e-3).log())
