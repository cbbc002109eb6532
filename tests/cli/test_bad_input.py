"""Bad input ends before training, in a few lines that name the cause."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import torch

from helpers import SHORT_MAZE, TINY, cli, fit, launch, stored
from lit_hrl import UsageError


def refusal(*words):
    with pytest.raises(UsageError) as caught:
        cli(*words)
    assert len(str(caught.value).splitlines()) <= 10 and len(str(caught.value)) < 800
    assert not Path("runs").exists()
    return str(caught.value)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "No method is chosen"),
        ("-c quikstart", "Did you mean quickstart"),
        ("esd", "A preset goes after -c"),
        ("-c esd", "needs a task"),
        ("-c hidi", "needs a task with an environment"),
        ("-c hidi -c pointmaze-medium-navigate", "needs a task with an environment"),
        ("-c hidi -c point-u --data.source collect", "gathers its own data"),
        ("-c esd --data.source nowhere.npz", "no file .*nowhere.npz"),
        ("-c esd --model.selector Elastic", "Did you mean ElasticSelector"),
        ("-c esd --model.selector GaussianHead", "--model.selector is wrong"),
        ("-c esd --plugin nowhere.py", "no Python file .*nowhere.py"),
        ("-c esd --trainer.max_step 5", "Did you mean --trainer.max_steps"),
        ("-c esd --sead_everything 5", "Did you mean --seed_everything"),
        ("-c esd --model.selector.candidate 5", "Unknown option --model.selector.candidate"),
        ("-c esd --model.low.head.step 5", "Unknown option --model.low.head.step"),
        ("-c esd --seed 5", "Did you mean --seed_everything"),
        ("-c esd --model.low mine.yaml", "section of options"),
        ("-c esd --size.width wide", "--size.width is wrong"),
        ("-c esd --size.batch 0", "--size.batch is 0. It must be above 0"),
        ("-c esd --size.rate nan", "--size.rate"),
        ("-c esd --size.width", "has no value"),
        ("-c esd --model.low.head.steps many", "--model.low.head.steps is wrong"),
        ("-c esd --trainer.max_epochs 3", "Use --trainer.max_steps"),
        ("-c esd --trainer.max_steps 0", "at least 1"),
        ("-c esd --trainer.max_time soon", "DD:HH:MM:SS"),
        ("-c esd --trainer.precision 64", "not supported"),
        ("-c esd --trainer.log_every_n_steps 0", "at least 1"),
        ("-c esd --seed_everything -3", "--seed_everything"),
        ("-c esd --trainer 3", "trainer"),
        ("-c esd --model 3", "model"),
        ("-c hiro --task.env Nothing-v0", "cannot make Nothing-v0"),
        ("-c hiro --task.env CartPole-v1", "(?s)achieved_goal.*desired_goal.*finite bounds"),
        ("-c hiro --task.env tests/EndlessLine-v0", "a time limit"),
        ("-c hiro --task.env tests/Line-v0 --task.env_args.reports_success false", "is_success"),
        ("-c hiro -c point-u --trainer.max_steps 1 --task.evaluation_options.goal [1,2,3]", "2 numbers"),
        ("--ckpt_path nowhere.ckpt", "no checkpoint file"),
    ],
)
def test_a_bad_command(words, cause):
    assert re.search(cause, refusal("fit", *words.split()))


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--model.low.critic.expectile=1.5", "expectile"),
        ("--model.low.critic.members=0", "members"),
        ("--model.selector.expectile=0", "expectile"),
        ("--model.high.objective.max_weight=0", "max_weight"),
        ("--model.low.head.steps=0", "steps"),
    ],
)
def test_a_parts_option_out_of_range(option, cause, data):
    assert cause in refusal("fit", "-c", "esd", *TINY, "--data.source", data, "--trainer.max_steps=2", option)


def with_nan(array):
    array = array.copy()
    array[7, 1] = np.nan
    return array


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("observations", with_nan, "nan in row 7, obs_1"),
        ("actions", with_nan, "actions has nan in row 7"),
        ("observations", lambda a: np.tile(a, 2), "4 state and 2 action columns"),
        ("observations", lambda a: a + 100, "another maze"),
        ("observations", lambda a: a.astype(object), "cannot be read"),
        ("actions", lambda a: a[:-1], "one of each"),
        ("actions", lambda a: 30 * a, "outside the task's"),
        ("actions", lambda a: a[:, 0].astype(int), "discrete action"),
        ("observations", lambda a: a.astype(float) + 5.4e6, "Subtract an origin"),
        ("terminals", np.zeros_like, "not flagged"),
        ("terminals", lambda a: None, "no terminals"),
    ],
)
def test_bad_arrays(key, change, cause, data):
    arrays = dict(np.load(data))
    arrays[key] = change(arrays[key])
    np.savez("bad.npz", **{name: array for name, array in arrays.items() if array is not None})
    assert cause in refusal("fit", "-c", "gcbc", *TINY, *SHORT_MAZE, "--data.source=bad.npz", "--trainer.max_steps=1")


@pytest.mark.parametrize("option", ["--data.source", "--ckpt_path", "-c"])
@pytest.mark.parametrize("kind", ["cut archive", "cut checkpoint", "text"])
def test_a_truncated_or_wrong_kind_of_file(option, kind, data, trained):
    contents = {"cut archive": data.read_bytes()[:900], "cut checkpoint": trained.read_bytes()[:900], "text": b"a\n"}
    Path("file.npz").write_bytes(contents[kind])
    assert "file.npz" in refusal("fit", "-c", "gcbc", option, "file.npz")


def test_a_new_run_never_overwrites_an_old_one(trained):
    assert "already holds a run" in refusal("fit", "-c", "quickstart", "--trainer.default_root_dir", trained.parents[1])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fit -c pointmaze-large-navigate", "--task.name pointmaze-medium-navigate, which cannot"),
        ("fit --task.horizon 3", "--task.horizon 25"),
        ("fit --seed_everything 3", "--seed_everything 0"),
        ("fit --model.value_stage 0.5", "--model.value_stage"),
        ("fit --trainer.max_steps 2", "at step 6 already"),
        ("fit --trainer.max_steps 9 --model.high.objective PolicyGradient", "cannot become"),
        ("validate --data.holdout 0.5", "--data.holdout 0.05"),
    ],
)
def test_a_change_that_would_falsify_a_run_is_refused_and_leaves_it_alone(words, cause, trained):
    before = [path.read_bytes() for path in sorted(trained.parents[1].glob("*.*[ln]"))]
    assert cause in refusal(*words.split(), "--ckpt_path", trained)
    assert [path.read_bytes() for path in sorted(trained.parents[1].glob("*.*[ln]"))] == before


def test_a_run_is_not_scored_in_another_maze():
    words = ["--data.source=collect", "--data.episodes=3", "--trainer.max_steps=1"]
    checkpoint = fit("run", "-c", "gcbc", *SHORT_MAZE, *words)
    assert "another maze" in refusal("test", "--ckpt_path", checkpoint, "-c", "pointmaze-large-navigate")


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("def advantage(self, *inputs): return super().advantage(*inputs)[:, None]", "[16], not [16, 1]"),
        ("def select(self, *inputs): return super().select(*inputs)[0]", "two things"),
        ("def select(self, state, *_): return state[:, :1], {}", "[3, 2], not [3, 1]"),
        ("distance = undefined", "at line 3: NameError"),
    ],
)
def test_a_mistake_in_a_plugin(method, cause, data):
    Path("mine.py").write_text(f"from lit_hrl import Selector\nclass Mine(Selector):\n    {method}\n")
    with pytest.raises(UsageError, match=re.escape(cause)):
        fit(
            "run",
            "-c",
            "por",
            "--data.source",
            data,
            "--plugin=mine.py",
            "--model.selector=Mine",
            "--trainer.max_steps=1",
        )
    assert not Path("run/checkpoints").exists()


def test_settings_that_do_not_fit_the_weights(trained):
    assert "do not fit" in refusal("test", "--ckpt_path", trained, "--size.width=8")


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own.update(data=Payload()), "would run code"),
        (lambda own: own.update(format=99), "Upgrade lit-hrl"),
        (lambda own: own["config"]["model"].update(selector={"class_path": "side_effect.Part"}), "never imports"),
        (lambda own: own["config"]["model"].update(low="head: side_effect.Part"), "section of options"),
        (lambda own: own["config"]["task"].update(env_args="{a: {class_path: side_effect.Part}}"), "never imports"),
        (lambda own: own["config"].update(plugin=["side_effect.py"]), "--plugin side_effect.py"),
        (lambda own: own["config"].update(task={"env": "side_effect:Env-v0"}), "never imports"),
    ],
)
def test_opening_a_checkpoint_runs_none_of_its_code(change, cause, trained, monkeypatch):
    Path("side_effect.py").write_text("import os; os.mkdir('ran')")
    monkeypatch.syspath_prepend(Path.cwd())
    checkpoint = stored(trained)
    change(checkpoint["lit_hrl"])
    torch.save(checkpoint, "changed.ckpt")
    assert cause in refusal("test", "--ckpt_path=changed.ckpt")
    assert not Path("ran").exists()


def test_interpolations_and_callbacks_in_a_checkpoint_are_not_followed(trained, capsys):
    checkpoint = stored(trained)
    checkpoint["lit_hrl"]["config"]["model"]["name"] = "${oc.env:HOME}"
    checkpoint["lit_hrl"]["config"]["trainer"]["callbacks"] = [{"class_path": "side_effect.Callback"}]
    torch.save(checkpoint, "changed.ckpt")
    cli("test", "--ckpt_path=changed.ckpt")
    assert "${oc.env:HOME} on pointmaze" in capsys.readouterr().out


def test_a_refusal_is_a_failed_status_and_no_traceback():
    process = launch("fit", "-c", "esd", "-c", "pointmaze-medium-navigate")
    _, errors = process.communicate()
    assert process.returncode == 1
    assert errors.startswith("error: Could not download") and len(errors.splitlines()) == 2
