"""Times OGBench's JAX HIQL, once for each line of input. It runs in the reference's environment, from `impls/`."""

import argparse
import sys
import time

import jax
import ogbench

sys.path.insert(0, ".")
from agents.hiql import HIQLAgent, get_config
from utils.datasets import Dataset, HGCDataset
from utils.evaluation import evaluate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["update", "evaluate"])
    parser.add_argument("data")
    parser.add_argument("--width", type=int, default=512)
    parser.add_argument("--batch", type=int, default=1024)
    options = parser.parse_args()

    config = get_config()
    config.actor_hidden_dims = config.value_hidden_dims = (options.width,) * 3
    data = HGCDataset(Dataset.create(**ogbench.load_dataset(options.data, compact_dataset=True)), config)
    example = data.sample(1)
    agent = HIQLAgent.create(0, example["observations"], example["actions"], config)

    def update(agent):
        start, steps = time.perf_counter(), 0
        while time.perf_counter() - start < 0.8:
            agent, _ = agent.update(data.sample(options.batch))
            steps += 1
            if jax.default_backend() == "cpu":
                jax.block_until_ready(agent)  # or the loop would queue far more than it means to time
        return jax.block_until_ready(agent), steps

    def roll_out(agent):
        episodes = [evaluate(agent, env, task, config, num_eval_episodes=1)[1][0] for task in range(1, 6)]
        return agent, sum(len(episode["done"]) for episode in episodes)

    env = ogbench.make_env_and_datasets("pointmaze-medium-navigate-v0", env_only=True)
    work = update if options.work == "update" else roll_out
    for _ in range(2):
        agent, _ = work(agent)
    print("ready", flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        agent, steps = work(agent)
        print((time.perf_counter() - start) / steps, flush=True)


if __name__ == "__main__":
    main()
