"""How often a noisy value makes a policy step the wrong way: Section 3.2 and Figures 2 and 4 of the ESD paper.

The value of a goal T steps away is -T, and its estimate is off by a normal error of deviation σT.

    python examples/error_analysis.py error_analysis.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

SIDE = 13
CELLS = np.argwhere(np.ones((SIDE, SIDE)))
DISTANCE = np.abs(CELLS[:, None] - CELLS).sum(-1)
GOAL = 0
GRID_NOISE, NEIGHBOURHOOD = 0.15, 8


def flat_error(distance, noise):
    """ε(π) = Φ(-√2 / σ√(T² + 1)), on a line."""
    return norm.cdf(-np.sqrt(2) / (noise * np.sqrt(distance**2 + 1)))


def error_bound(distance, steps, noise):
    """ε(π^h ∘ π^l) ≤ ε(π^h) + ε(π^l), with subgoals m steps ahead. The bound counts two wrongs that make a right."""
    return flat_error(distance / steps, noise) + flat_error(steps, noise)


def best_steps(distance, noise):
    """m*, which depends on the distance. That is the paper's case for elastic subgoals."""
    return 1 + error_bound(distance, np.arange(1, max(distance, 1) + 1), noise).argmin()


def estimate(distance, noise, rng):
    return -distance * (1 + noise * rng.standard_normal(np.shape(distance)))


def simulated_error(distance, steps, noise, rng, trials=100_000):
    """The share of wrong steps on a line, from 0 toward a goal at `distance`. Without `steps`, of a flat policy."""

    def choose(target, stride):
        left, right = (estimate(np.abs(target - place), noise, rng) for place in (-stride, stride))
        return np.where(right > left, stride, -stride)

    goal = np.full(trials, distance)
    return (choose(goal if steps is None else choose(goal, steps), 1) < 0).mean()


def grid_policies(noise, rng):
    """The cell that each policy steps to from each cell of an open grid, for one noisy value."""
    value, to_goal = estimate(DISTANCE, noise, rng), DISTANCE[:, GOAL]

    def step(subgoals):
        return np.where(DISTANCE == 1, value[:, subgoals].T, -np.inf).argmax(1)

    def ahead(steps):
        return np.where(np.minimum(steps, to_goal)[:, None] == DISTANCE, value[:, GOAL], -np.inf).argmax(1)

    q = np.where((DISTANCE >= 1) & (DISTANCE <= NEIGHBOURHOOD), value[:, GOAL] - DISTANCE, -np.inf)
    return {
        "flat": step(np.full(len(CELLS), GOAL)),
        "fixed, m = 4": step(ahead(4)),
        f"fixed, m = {NEIGHBOURHOOD}": step(ahead(NEIGHBOURHOOD)),
        "elastic, by m*": step(ahead(np.array([best_steps(distance, noise) for distance in to_goal]))),
        "elastic, by Q": step(q.argmax(1)),
    }


def wrong(moves):
    return (DISTANCE[moves, GOAL] > DISTANCE[:, GOAL]) & (DISTANCE[:, GOAL] > 0)


def draw_grids(figure, rng):
    """Figure 2. Each panel shows the first of 200 noisy values, and its title the mean over all."""
    draws = [grid_policies(GRID_NOISE, rng) for _ in range(200)]
    for axes, (name, moves) in zip(figure.subplots(1, len(draws[0])), draws[0].items(), strict=True):
        colours = np.where(wrong(moves), "tab:red", "tab:blue")
        axes.quiver(*CELLS[1:].T, *(CELLS[moves] - CELLS)[1:].T, color=colours[1:], pivot="middle", scale=18)
        axes.scatter(*CELLS[GOAL], marker="*", color="black")
        title = f"{name}: {np.mean([wrong(draw[name])[1:] for draw in draws]):.1%} wrong"
        axes.set(xticks=[], yticks=[], aspect="equal")
        axes.set_title(title, fontsize=10)
        print(title)


def draw_curves(figure, rng):
    """Figure 4: the bound as lines, the simulation as dots, and m* as stars."""
    for axes, noise in zip(figure.subplots(1, 3, sharey=True), (0.03, 0.06, 0.1), strict=True):
        for distance in (50, 120, 250):
            steps, best = np.arange(1, 51), best_steps(distance, noise)
            (line,) = axes.plot(steps, error_bound(distance, steps, noise), label=f"T = {distance}")
            simulated = [simulated_error(distance, m, noise, rng) for m in steps[::4]]
            axes.plot(steps[::4], simulated, ".", color=line.get_color())
            axes.plot(best, error_bound(distance, best, noise), "*", color=line.get_color(), markersize=14)
        axes.set(title=f"σ = {noise}", xlabel="subgoal steps m")
    figure.axes[0].set_ylabel("chance of a wrong step")
    figure.axes[0].legend(frameon=False)


if __name__ == "__main__":
    page, generator = Figure(figsize=(13, 6.4), layout="constrained"), np.random.default_rng(0)
    top, bottom = page.subfigures(2, 1)
    draw_grids(top, generator)
    draw_curves(bottom, generator)
    page.savefig(sys.argv[1] if sys.argv[1:] else "error_analysis.png", dpi=80)
