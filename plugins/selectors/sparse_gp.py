"""A zero-mean sparse Gaussian process with an RBF kernel, from states to subgoals."""

import math
from typing import Any

import gpytorch
import torch
from torch import Tensor, nn

JITTER = 1e-6


class Model(gpytorch.models.ExactGP):
    """Titsias's variational GP (2009). Every output shares the kernel, the noise and the inducing states."""

    def __init__(self, inputs: int, inducing: int) -> None:
        noise = gpytorch.likelihoods.GaussianLikelihood(noise_constraint=gpytorch.constraints.GreaterThan(1e-3))
        super().__init__(None, None, noise)
        self.rbf = gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel(ard_num_dims=inputs))
        self.kernel = gpytorch.kernels.InducingPointKernel(self.rbf, torch.zeros(inducing, inputs), noise)

    def forward(self, states: Tensor) -> Any:
        return gpytorch.distributions.MultivariateNormal(states.new_zeros(len(states)), self.kernel(states))


class SparseGP(nn.Module):
    """GPyTorch learns the kernel and the inducing states. Predictions use plain tensors, and so compile.

    Args:
        inputs: The size of a state.
        outputs: The size of a subgoal.
        inducing: M, the number of inducing states.
        rate: Adam's learning rate on the likelihood bound.
    """

    inducing: Tensor
    lengthscale: Tensor
    signal: Tensor
    noise: Tensor
    whiten: Tensor
    whiten_posterior: Tensor
    weights: Tensor
    fitted: Tensor

    def __init__(self, inputs: int, outputs: int, inducing: int, rate: float) -> None:
        super().__init__()
        # In a tuple, so that it stays on the CPU in float64 and out of the agent's optimiser.
        self._model = (Model(inputs, inducing).double(),)
        self._optimizer = torch.optim.Adam(self.model.parameters(), lr=rate)
        self._rate = rate
        prior = {
            "inducing": torch.zeros(inducing, inputs),
            "lengthscale": torch.ones(inputs),
            "signal": torch.ones(()),
            "noise": torch.zeros(()),
            "whiten": torch.zeros(inducing, inducing),
            "whiten_posterior": torch.zeros(inducing, inducing),
            "weights": torch.zeros(inducing, outputs),
            "fitted": torch.tensor(False),
        }
        for name, value in prior.items():
            self.register_buffer(name, value)

    @property
    def model(self) -> Model:
        return self._model[0]

    def forward(self, state: Tensor) -> tuple[Tensor, Tensor]:
        """The predictive mean μ(s), [B, outputs], and variance σ²(s), [B]."""
        with torch.autocast(state.device.type, enabled=False):
            gap = (state[:, None] - self.inducing) / self.lengthscale
            k = self.signal * torch.exp(-0.5 * gap.square().sum(-1))
            explained = (k @ self.whiten).square().sum(-1) - (k @ self.whiten_posterior).square().sum(-1)
            return k @ self.weights, (self.signal - explained).clamp(min=0) + self.noise

    def fit(self, states: Tensor, subgoals: Tensor, steps: int = 1) -> None:
        """Climb the likelihood bound, then condition on these pairs."""
        model, x, y = self.model, states.cpu().double(), subgoals.cpu().double()
        if not self.fitted:
            self._start_from(x, y)
        model.set_train_data(x, y.T, strict=False)
        bound = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
        for _ in range(steps):
            self._optimizer.zero_grad()
            (-bound(model(x), y.T).mean()).backward()
            self._optimizer.step()
        self.condition(x, y)

    @torch.no_grad()
    def _start_from(self, x: Tensor, y: Tensor) -> None:
        model, count = self.model, len(self.inducing)
        spread = torch.where(x.std(0) > 1e-3, x.std(0), 1.0)
        chosen = x[torch.randint(len(x), (count,))]
        model.kernel.inducing_points.copy_(chosen + 0.1 * spread * torch.randn_like(chosen))
        model.rbf.base_kernel.lengthscale = spread * math.sqrt(x.shape[1])
        model.rbf.outputscale = model.likelihood.noise = y.square().mean().clamp(min=0.01) / 2

    @torch.no_grad()
    def condition(self, x: Tensor, y: Tensor) -> None:
        """With Σ = K_mm + K_mn K_nm / σ²:  μ = k Σ⁻¹ K_mn y / σ²,  and the variance is k** - k (K_mm⁻¹ - Σ⁻¹) k."""
        model = self.model
        inducing, noise = model.kernel.inducing_points, model.likelihood.noise[0]
        identity = torch.eye(len(inducing), dtype=x.dtype)
        k_mm = model.rbf(inducing).to_dense() + JITTER * model.rbf.outputscale * identity
        k_mn = model.rbf(inducing, x).to_dense()
        prior, posterior = torch.linalg.cholesky(k_mm), torch.linalg.cholesky(k_mm + k_mn @ k_mn.T / noise)
        self.weights.copy_(torch.cholesky_solve(k_mn @ y / noise, posterior))
        self.whiten.copy_(torch.linalg.solve_triangular(prior, identity, upper=False).T)
        self.whiten_posterior.copy_(torch.linalg.solve_triangular(posterior, identity, upper=False).T)
        self.inducing.copy_(inducing)
        self.lengthscale.copy_(model.rbf.base_kernel.lengthscale[0])
        self.signal.copy_(model.rbf.outputscale)
        self.noise.copy_(noise)
        self.fitted.fill_(True)

    def get_extra_state(self) -> dict[str, Any]:
        return {"model": self.model.state_dict(), "optimizer": self._optimizer.state_dict()}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self._optimizer.load_state_dict(state["optimizer"])
        self._optimizer.param_groups[0]["lr"] = self._rate
