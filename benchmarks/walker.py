"""Trains the walker that collects ant-maze data, and stores its checkpoint without the replay and the optimiser."""

import subprocess
import sys
from pathlib import Path

import torch

from lit_hrl.data.collectors.antmaze import WALKER
from lit_hrl.runs.checkpoint import KEY

RUN = Path("runs/walker")
COMMAND = f"fit -c td3 -c ant-walk -c laptop --trainer.max_steps 600000 --trainer.default_root_dir {RUN}"

if __name__ == "__main__":
    if not (RUN / "results.json").exists():
        subprocess.run([sys.executable, "-m", "lit_hrl", *COMMAND.split(), "--seed_everything=0"], check=True)
    checkpoint = torch.load(RUN / "checkpoints" / "last.ckpt", weights_only=True)
    del checkpoint[KEY]["experience"], checkpoint[KEY]["config"]["trainer"]
    torch.save({key: checkpoint[key] for key in (KEY, "state_dict")}, WALKER)
