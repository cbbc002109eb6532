from pathlib import Path

import pytest
import torch

from helpers import SHORT_MAZE, cli, fit, results, walk, weights
from lit_hrl import UsageError


@pytest.mark.parametrize("selector", ["ElasticSelector", "FixedSelector"])
def test_only_a_new_selector_and_high_level_train(selector, data):
    base = fit(
        "base", "-c", "esd", "--model.space=CodeSpace", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=4"
    )
    checkpoint = fit("run", "--model.reuse", base, "--model.selector", selector, "--seed_everything=1")
    cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=6")
    before, after = weights(base), weights(checkpoint)
    for name in (name for name in after if name in before and "time_features" not in name):
        assert torch.equal(before[name], after[name]) != name.startswith(("agent.high.", "agent.selector.")), name
    assert results("run")["data"]["reused"] == {"seed": 0, "step": 4}


def test_other_data_is_refused(trained):
    Path("reuse.yaml").write_text(f"model: {{reuse: '{trained}'}}")  # a file inherits settings as the flag does
    with pytest.raises(UsageError, match="the data that"):
        fit("run", "-c", "reuse.yaml", "--data.source", walk("other.npz", seed=1))
