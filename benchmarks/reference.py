"""Has OGBench's JAX HIQL work, once for each line of input. It runs in the reference's environment, from `impls/`."""

import argparse
import sys
import time
from pathlib import Path

import jax
import numpy as np
import ogbench

sys.path.insert(0, ".")
from agents.hiql import HIQLAgent, get_config
from utils.datasets import Dataset, HGCDataset
from utils.evaluation import evaluate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["update", "evaluate", "learn"])
    parser.add_argument("data")
    parser.add_argument("--width", type=int, default=512)
    parser.add_argument("--batch", type=int, default=1024)
    parser.add_argument("--seconds", type=float, default=0.8, help="of updates in a turn")
    options = parser.parse_args()

    dataset, config = Path(options.data).stem, get_config()
    if "stitch" in dataset:  # its published setting
        config.actor_p_randomgoal = config.actor_p_trajgoal = 0.5
    np.random.seed(0)
    config.actor_hidden_dims = config.value_hidden_dims = (options.width,) * 3
    data = HGCDataset(Dataset.create(**ogbench.load_dataset(options.data, compact_dataset=True)), config)
    example = data.sample(1)
    agent = HIQLAgent.create(0, example["observations"], example["actions"], config)

    def update(agent):
        start, steps = time.perf_counter(), 0
        while time.perf_counter() - start < options.seconds:
            agent, _ = agent.update(data.sample(options.batch))
            steps += 1
            if jax.default_backend() == "cpu":
                jax.block_until_ready(agent)  # or the loop would queue far more than it means to time
        return jax.block_until_ready(agent), steps

    def roll_out(agent):
        episodes = [evaluate(agent, env, task, config, num_eval_episodes=1)[1][0] for task in range(1, 6)]
        return agent, sum(len(episode["done"]) for episode in episodes)

    def score(agent):
        return np.mean([evaluate(agent, env, task, config, num_eval_episodes=10)[0]["success"] for task in range(1, 6)])

    env = ogbench.make_env_and_datasets(dataset, env_only=True)
    work = roll_out if options.work == "evaluate" else update
    for _ in range(2):
        agent = agent.update(data.sample(options.batch))[0] if options.work == "learn" else work(agent)[0]
    print("ready", flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        agent, steps = work(agent)
        print(score(agent) if options.work == "learn" else (time.perf_counter() - start) / steps, flush=True)


if __name__ == "__main__":
    main()
