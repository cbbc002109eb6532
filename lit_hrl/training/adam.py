"""torch's fused Adam, over parameters gathered into one tensor, so that a step is one pass over memory."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lit_hrl.errors import UsageError

ALIGNMENT = 16
"""Each parameter starts at a multiple of this many numbers, as vector instructions want."""


def _padded(tensor: Tensor) -> int:
    return -(-tensor.numel() // ALIGNMENT) * ALIGNMENT


def flatten(gradients: tuple[Tensor, ...]) -> Tensor:
    """The gradients of `FlatAdam.parameters`, laid out as it wants them."""
    return torch.cat([F.pad(gradient.flatten(), (0, _padded(gradient) - gradient.numel())) for gradient in gradients])


class FlatAdam(torch.optim.Adam):
    """Steps one tensor for each group, of which the group's parameters become views.

    Args:
        groups: Parameters, and their learning rate.
        device: Where they are.
    """

    def __init__(self, groups: list[tuple[list[nn.Parameter], float]], device: torch.device) -> None:
        self._sizes = [sum(map(_padded, members)) for members, _ in groups]
        self._flats = [nn.Parameter(torch.zeros(size, device=device)) for size in self._sizes]
        super().__init__([{"params": [flat]} for flat in self._flats], fused=True)
        self.parameters = [parameter for members, _ in groups for parameter in members]
        self._groups = groups
        self._borrowed: list[tuple[Tensor, Tensor]] = []
        self._factor: float | None = None

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        stored = [len(state["exp_avg"]) for state in state_dict["state"].values()]
        if len(state_dict["param_groups"]) != len(self._sizes) or stored not in ([], self._sizes):
            raise UsageError("These settings train other networks than the checkpoint's run did. Start a new run.")
        super().load_state_dict(state_dict)

    def bind(self, taken: set[nn.Parameter]) -> None:
        """Take over the parameters, as they are now. Those that another has taken are copied in and out each step."""
        for flat, (members, _), group in zip(self._flats, self._groups, self.param_groups, strict=True):
            for parameter, slot in zip(members, flat.data.split(list(map(_padded, members))), strict=True):
                view = slot[: parameter.numel()].view_as(parameter)
                if parameter in taken:
                    self._borrowed.append((view, parameter.data))
                else:
                    parameter.data = view.copy_(parameter.data)
                    taken.add(parameter)
            # A CUDA graph needs the rate in a tensor. Set here, since a checkpoint may be from another device.
            group.update(lr=torch.zeros((), device=flat.device), capturable=flat.is_cuda)

    def scale_rates(self, factor: float) -> None:
        if factor != self._factor:
            self._factor = factor
            for group, (_, rate) in zip(self.param_groups, self._groups, strict=True):
                group["lr"].fill_(rate * factor)

    def apply(self, gradient: Tensor, grad_scaler: Any = None) -> None:
        """One step along a flattened gradient."""
        for view, original in self._borrowed:
            view.copy_(original)
        self._step_along(gradient.split(self._sizes), grad_scaler)
        for view, original in self._borrowed:
            original.copy_(view)

    def _step_along(self, parts: tuple[Tensor, ...], grad_scaler: Any) -> None:
        if grad_scaler is None and self.state:
            # What `step` comes down to. Its Python alone takes a fifth of a small update's time.
            for flat, part, group in zip(self._flats, parts, self.param_groups, strict=True):
                state, (beta1, beta2) = self.state[flat], group["betas"]
                torch._fused_adam_(
                    [flat.data], [part], [state["exp_avg"]], [state["exp_avg_sq"]], [], [state["step"].add_(1)],
                    lr=group["lr"], beta1=beta1, beta2=beta2, eps=group["eps"],
                    weight_decay=0.0, amsgrad=False, maximize=False,
                )  # fmt: skip
            return
        for flat, part in zip(self._flats, parts, strict=True):
            flat.grad = part
        if grad_scaler is None:
            self.step()
        else:
            grad_scaler.step(self)
            grad_scaler.update()
