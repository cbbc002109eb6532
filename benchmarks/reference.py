"""Times OGBench's JAX HIQL, and prints one JSON object. It runs in the reference's environment, from `impls/`."""

import argparse
import json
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
    parser.add_argument("--count", type=int, required=True, help="updates, or episodes for each of the five goals")
    options = parser.parse_args()

    config = get_config()
    config.actor_hidden_dims = config.value_hidden_dims = (options.width,) * 3
    data = HGCDataset(Dataset.create(**ogbench.load_dataset(options.data, compact_dataset=True)), config)
    example = data.sample(1)
    agent = HIQLAgent.create(0, example["observations"], example["actions"], config)

    def train(agent, count):
        for _ in range(count):
            agent, _ = agent.update(data.sample(options.batch))
        return jax.block_until_ready(agent)

    if options.work == "update":
        agent = train(agent, 5)
        start = time.perf_counter()
        train(agent, options.count)
        steps = options.count
    else:
        env = ogbench.make_env_and_datasets("pointmaze-medium-navigate-v0", env_only=True)
        evaluate(agent, env, 1, config, num_eval_episodes=1)
        start, steps = time.perf_counter(), 0
        for task in range(1, 6):
            _, episodes, _ = evaluate(agent, env, task, config, num_eval_episodes=options.count)
            steps += sum(len(episode["done"]) for episode in episodes)
    print(json.dumps({"seconds": time.perf_counter() - start, "steps": steps, "jax": jax.__version__}))


if __name__ == "__main__":
    main()
