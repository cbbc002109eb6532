"""The diffusion head. Equation numbers are the ESD paper's."""

import math
from collections.abc import Callable
from typing import Any, Literal

import torch
from torch import Tensor

from lit_hrl import Head, LevelSpec, in_range

from .schedule import Schedule, make_scheduler, reverse_steps

TIME_FEATURES = 8


def slope(function: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """The gradient at each row of x, even while an agent acts without gradients."""
    with torch.inference_mode(False), torch.enable_grad():
        x = x.clone().requires_grad_()
        return torch.autograd.grad(function(x).sum(), x)[0]


class DiffusionHead(Head):
    """A conditional denoising diffusion model. It has no mode in closed form, so it always samples.

    Its `noise` is [steps, ..., choice]: the starting point, then a draw for each reverse step but the last.

    Args:
        steps: The length of the chain (K in ESD, N in HIDI).
        scheduler: The diffusers scheduler that defines a reverse step: DDPMScheduler or DDIMScheduler.
        schedule: The betas. "linear" ends at beta = 1, and so needs the "sample" prediction.
        prediction: Whether the network predicts the noise or the clean sample.
        noise_scale: Scales the noise added by each reverse step.
        scheduler_args: More arguments for the scheduler, such as variance_type or trained_betas.
    """

    signal: Tensor
    time_features: Tensor

    def __init__(
        self,
        spec: LevelSpec,
        steps: int = 5,
        scheduler: str = "DDPMScheduler",
        schedule: Schedule = "cosine",
        prediction: Literal["epsilon", "sample"] = "sample",
        noise_scale: float = 1.0,
        scheduler_args: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(spec)
        in_range("The head's steps", steps, least=1)
        self.scheduler = make_scheduler(scheduler, schedule, steps, prediction, scheduler_args or {})
        self.reverse_steps = reverse_steps(self.scheduler)
        self.steps, self.predicts_noise, self.noise_scale = steps, prediction == "epsilon", noise_scale
        self.denoiser = spec.policy_network(spec.condition_size + self.size + TIME_FEATURES, self.size)
        phase = torch.outer(torch.arange(steps) / steps, math.pi * 2.0 ** torch.arange(TIME_FEATURES // 2))
        self.register_buffer("time_features", torch.cat([phase.sin(), phase.cos()], -1), persistent=False)
        self.register_buffer("signal", self.scheduler.alphas_cumprod.float(), persistent=False)  # ᾱ

    def denoise(self, condition: Tensor, x: Tensor, timestep: Tensor | int) -> Tensor:
        time = self.time_features[timestep].expand(*x.shape[:-1], -1)
        return self.denoiser(torch.cat([condition, x, time], -1))

    def loss(self, condition: Tensor, target: Tensor) -> Tensor:
        """‖ε - ε_θ(x^k, k)‖² at a random k (Eq. 20), or the same for the clean sample."""
        timestep = torch.randint(self.steps, target.shape[:-1], device=target.device)
        noise, signal = torch.randn_like(target), self.signal[timestep, None]
        noisy = signal.sqrt() * target + (1 - signal).sqrt() * noise  # Eq. 7, k times over
        wanted = noise if self.predicts_noise else target
        return ((wanted - self.denoise(condition, noisy, timestep)) ** 2).sum(-1)

    def sample(self, condition: Tensor, noise: Tensor | None = None, deterministic: bool = False) -> Tensor:
        return self._reverse(condition, noise, None)

    @property
    def steers(self) -> bool:
        """Guidance is in proportion to a step's variance, and DDIM's steps have none."""
        return any(step.deviation for step in self.reverse_steps)

    def steer(self, condition: Tensor, log_weight: Callable[[Tensor], Tensor]) -> Tensor:
        return self._reverse(condition, None, log_weight)

    def _reverse(self, condition: Tensor, noise: Tensor | None, log_f: Callable[[Tensor], Tensor] | None) -> Tensor:
        """Eq. 21, or with a classifier f, Eq. 19: each step's mean moves by Σ ∇ log f(x^k)."""
        if noise is None:
            noise = torch.randn(self.steps, *condition.shape[:-1], self.size, device=condition.device)
        x = noise[0]
        for index, step in enumerate(self.reverse_steps, start=1):
            clean = self.denoise(condition, x, step.timestep)
            if self.predicts_noise:
                clean = step.clean_from_x * x + step.clean_from_output * clean
            if self.bounded:
                clean = clean.clamp(-1, 1)
            if index < self.steps:
                mean = step.keep * x + step.toward_clean * clean
                if log_f is not None:
                    mean = mean + step.deviation**2 * slope(log_f, x)
                x = mean + self.noise_scale * step.deviation * noise[index] if step.deviation else mean
        return clean
