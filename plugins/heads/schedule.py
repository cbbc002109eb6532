"""Reads a diffusers scheduler into plain numbers.

A DDPM or DDIM step is linear in the noisy sample, the network's output and fresh noise. Measuring its coefficients
once leaves the mathematics to diffusers, and gives a loop that compiles, replays as a CUDA graph and accepts its
noise from outside.
"""

import math
from typing import Any, Literal, NamedTuple

import torch
from diffusers import schedulers

from lit_hrl import UsageError

Schedule = Literal["cosine", "linear", "vp"]


class ReverseStep(NamedTuple):
    """x₀ = clean_from_x * x + clean_from_output * output;  x' = keep * x + toward_clean * x₀ + deviation * ε"""

    timestep: int
    clean_from_x: float
    clean_from_output: float
    keep: float
    toward_clean: float
    deviation: float


def make_scheduler(name: str, schedule: Schedule, steps: int, prediction: str, options: dict[str, Any]) -> Any:
    """A diffusers scheduler whose forward process ends in nearly pure noise, and which clips nothing."""
    kind = getattr(schedulers, name, None)
    if not (isinstance(kind, type) and issubclass(kind, schedulers.SchedulerMixin)):
        raise UsageError(f"diffusers has no scheduler {name}. Use DDPMScheduler or DDIMScheduler.")
    betas: dict[str, dict[str, Any]] = {
        "cosine": {"beta_schedule": "squaredcos_cap_v2"},
        "linear": {"trained_betas": [0.005 + 0.995 * (i / (steps - 1) if steps > 1 else 1) for i in range(steps)]},
        # The variance-preserving SDE with β from 0.1 to 10, as in Diffusion-QL.
        "vp": {"trained_betas": [-math.expm1(-0.1 / steps - 9.9 * (i + 0.5) / steps**2) for i in range(steps)]},
    }
    try:
        scheduler = kind(
            num_train_timesteps=steps, prediction_type=prediction, clip_sample=False, **betas[schedule] | options
        )
    except (TypeError, ValueError, NotImplementedError) as error:
        raise UsageError(
            f"{name} cannot be set up ({error}). Use DDPMScheduler or DDIMScheduler, and check scheduler_args."
        ) from None
    signal = float(scheduler.alphas_cumprod[-1])
    if signal > 0.05:
        raise UsageError(
            f"The noise schedule leaves {signal:.0%} of the signal, so sampling from pure noise would be wrong. "
            "Use more steps or larger betas."
        )
    if signal == 0 and prediction == "epsilon":
        raise UsageError(
            "Noise prediction cannot go with a schedule that ends at beta = 1, where no signal is left. "
            "Set the head's prediction to sample, or its schedule to vp."
        )
    return scheduler


def reverse_steps(scheduler: Any) -> list[ReverseStep]:
    """The scheduler's reverse process, from the noisiest step down."""

    def run(timestep: int, x: float, output: float, seed: int = 0) -> tuple[float, float]:
        arguments = torch.tensor([[output]]).double(), timestep, torch.tensor([[x]]).double()
        result = scheduler.step(*arguments, generator=torch.Generator().manual_seed(seed))
        return float(result.prev_sample), float(result.pred_original_sample)

    noise = float(torch.randn(1, 1, dtype=torch.float64, generator=torch.Generator().manual_seed(0)))
    scheduler.set_timesteps(scheduler.config.num_train_timesteps)
    steps = []
    for timestep in scheduler.timesteps.tolist():
        base, _ = run(timestep, 0.0, 0.0)
        from_x, clean_from_x = run(timestep, 1.0, 0.0)
        from_output, clean_from_output = run(timestep, 0.0, 1.0)
        expected = base + 3 * (from_x - base) - 2 * (from_output - base)
        if not math.isclose(run(timestep, 3.0, -2.0)[0], expected, rel_tol=1e-4, abs_tol=1e-4):
            raise UsageError(
                f"A step of this {type(scheduler).__name__} is not linear in the sample and the network's output. "
                "Use DDPMScheduler or DDIMScheduler, without thresholding."
            )
        toward_clean = (from_output - base) / clean_from_output
        keep = from_x - base - toward_clean * clean_from_x
        steps.append(ReverseStep(timestep, clean_from_x, clean_from_output, keep, toward_clean, base / noise))
    return steps
