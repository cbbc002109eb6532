"""The JAX reference, run from its own checkout and environment."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Peer:
    checkout: Path
    python: Path

    def __post_init__(self):
        self.checkout, self.python = self.checkout.absolute(), self.python.absolute()  # it runs from another folder

    @contextmanager
    def timer(self, *words):
        """A function that has the reference work for a turn, and returns its seconds for each step."""
        command = [self.python, Path(__file__).with_name("reference.py").absolute(), *map(str, words)]
        options = {"cwd": self.checkout / "impls", "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}, **options) as jax:

            def turn():
                print(file=jax.stdin, flush=True)
                return float(jax.stdout.readline())

            assert jax.stdout.readline() == "ready\n", "The reference did not start."
            yield turn

    def collection_seconds(self):
        """For 1,000 episodes, from the difference between 55 and 5, which leaves out its start."""

        def generate(episodes):
            with tempfile.TemporaryDirectory() as folder:
                words = ["--env_name=pointmaze-medium-v0", "--dataset_type=navigate", "--noise=0.5"]
                words += [f"--num_episodes={episodes}", "--max_episode_steps=1001", f"--save_path={folder}/data.npz"]
                script, start = self.checkout / "data_gen_scripts/generate_locomaze.py", time.perf_counter()
                path = os.environ | {"PYTHONPATH": str(self.checkout / "impls")}
                subprocess.run([self.python, script, *words], env=path, check=True, capture_output=True)
                return time.perf_counter() - start

        return (generate(55) - generate(5)) * 1000 / 50
