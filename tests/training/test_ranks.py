import json
import time
from pathlib import Path

from helpers import SHORT_MAZE, TINY, launch, results, stored

SPY = """
import json, os
from pathlib import Path
from lightning import Callback
from lit_hrl_plugins.selectors.gp_mix import GPMixSelector

SEEN = []

class Watched(GPMixSelector):
    def steps(self, batch):
        SEEN.append(batch.state.tolist())
        return super().steps(batch)

class Spy(Callback):
    def on_train_end(self, trainer, learner):
        weights = [t.nan_to_num().tolist() for t in (*learner.agent.parameters(), *learner.agent.buffers())]
        Path(f"rank-{trainer.global_rank}.json").write_text(json.dumps({"weights": weights, "batch": SEEN[-1]}))
"""


def test_two_ranks_draw_different_samples_keep_the_same_weights_and_stop_together(data):
    Path("spy.py").write_text(SPY)
    both = ["--plugin=spy", "--trainer.devices=2", "--trainer.callbacks=[{class_path: spy.Spy}]"]
    words = ["-c", "gp-mix", *SHORT_MAZE, *TINY, "--data.source", data, "--model.selector=Watched"]
    first = launch("fit", *words, *both, "--trainer.max_steps=100000")
    while not (found := list(Path("runs").glob("*/checkpoints/last.ckpt"))):
        assert first.poll() is None, first.stderr.read()
        time.sleep(0.05)
    first.terminate()
    assert first.wait() == 143, first.stderr.read()
    step = stored(found[0])["lit_hrl"]["step"]

    second = launch("fit", "--ckpt_path", found[0], *both, f"--trainer.max_steps={step + 40}")
    out, errors = second.communicate()
    assert second.returncode == 0 and out.count("Success:") == 1, errors
    zero, one = (json.loads(Path(f"rank-{rank}.json").read_text()) for rank in range(2))
    assert zero["weights"] == one["weights"]
    assert zero["batch"] != one["batch"] and len(zero["batch"]) == 8
    (folder,) = Path("runs").iterdir()
    assert results(folder)["step"] == step + 40 and {path.name for path in Path().iterdir()} <= {
        *("runs", "spy.py", "rank-0.json", "rank-1.json", "__pycache__")
    }
