"""The online tasks. Importing this registers them with Gymnasium.

Observations are dicts of `observation`, `achieved_goal` and `desired_goal`, and `reset(options={"goal": ...})` sets
the goal.
"""

from gymnasium import register

_MAZES: dict[str, tuple[str, dict]] = {
    "PointU": ("point:PointMaze", {}),
    "PointUSparse": ("point:PointMaze", {"sparse": True}),
    "AntU": ("ant:AntMaze", {}),
    "AntUSparse": ("ant:AntMaze", {"sparse": True}),
    "AntUStochastic": ("ant:AntMaze", {"position_noise": 0.05}),
    "AntWSparse": ("ant:AntMaze", {"maze": "W", "sparse": True}),
}

for _name, (_entry, _arguments) in _MAZES.items():
    register(f"lit_hrl/{_name}-v0", f"lit_hrl.envs.{_entry}", max_episode_steps=500, kwargs=_arguments)
register("lit_hrl/AntWalk-v0", "lit_hrl.envs.walk:AntWalk", max_episode_steps=200)
register("lit_hrl/Reacher-v0", "lit_hrl.envs.reacher:Reacher", max_episode_steps=100)
