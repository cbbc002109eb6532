"""`lit-hrl export`"""

import argparse
from pathlib import Path

from lit_hrl.errors import UsageError, in_range


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(f"lit-hrl {command}", description="Write a policy that runs without lit-hrl.")
    parser.add_argument("--ckpt_path", type=Path, required=True, help="a checkpoint")
    parser.add_argument("--output", type=Path, required=True, help="a new .onnx or .pt2 (torch.export) file")
    parser.add_argument("--batch", type=int, default=1, help="the episodes that step together (1)")
    parser.add_argument("-c", "--config", action="append", default=[], help="a preset to apply, as for test")
    parser.add_argument("--plugin", action="append", default=[], help="the plugins that the run was trained with")
    options = parser.parse_args(arguments)

    # Imported only now, so that --help does not wait for torch.
    from lit_hrl.export import SUFFIXES, export
    from lit_hrl.policy import load_policy

    if options.output.suffix not in SUFFIXES or options.output.exists():
        raise UsageError(f"{options.output} exists, or ends in neither {' nor '.join(SUFFIXES)}. Choose a new name.")
    agent = load_policy(options.ckpt_path, *options.config, plugins=options.plugin).agent
    inputs = export(agent, options.output, in_range("--batch", options.batch, least=1))
    print(f"{options.output} returns action and next_memory from:")
    for name, example in inputs.items():
        print(f"  {name:<13}{str(example.dtype).removeprefix('torch.')} {list(example.shape)}")
