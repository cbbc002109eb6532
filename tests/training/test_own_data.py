"""Training with no simulator: on images, discrete actions, and goals of a few columns."""

from pathlib import Path

import numpy as np
import pytest
import torch

import lit_hrl
from helpers import METHODS, ONLINE_METHODS, cli, fit, make_spec, results, weights
from lit_hrl import Episodes, UsageError, load_policy
from lit_hrl.training.validation import rank_correlation
from lit_hrl_plugins.encoders.impala import ImpalaEncoder

CELLS, LEFT, RIGHT = 6, 2, 6


def picture(cell):
    return np.repeat(np.eye(CELLS, dtype=np.uint8)[cell] * 255, 4, -1)[..., None, :, None].repeat(8, -3)


def corridor(path, see):
    """Random walks along six cells, with the actions 2 and 6."""
    moves = np.random.default_rng(0).choice([LEFT, RIGHT], (60, 20))
    cells = np.random.default_rng(1).integers(CELLS, size=(60, 1))
    for move in moves.T:
        cells = np.hstack([cells, np.clip(cells[:, -1] + np.where(move == LEFT, -1, 1), 0, CELLS - 1)[:, None]])
    Episodes.from_arrays(see(cells), moves).save(path)
    return ["--data.source", path, "--task.horizon=2", "--task.discount=0.8"]


@pytest.mark.parametrize("see", [picture, lambda cell: cell[..., None] * 1.0], ids=["images", "vectors"])
def test_a_corridor_is_solved_with_the_logs_own_action_labels(see):
    words = [*corridor("data.npz", see), "--size.width=32", "--size.batch=64", "--size.depth=2", "--size.rate=3e-3"]
    policy = load_policy(fit("run", "-c", "hiql", "-c", "laptop", *words, "--trainer.max_steps=400"))
    start, goal = np.array([(a, b) for a, b in np.ndindex(CELLS, CELLS) if a != b]).T
    assert (policy.act(see(start), see(goal)) == np.where(goal < start, LEFT, RIGHT)).mean() > 0.9
    policy.reset()
    assert policy.act(see(np.array(1)), see(np.array(4))) == RIGHT
    assert results("run")["validation"]["value_rank"] > 0.1  # the walks are random, so it cannot be high


GUIDED = ["esd-aclf", "esd-qclf"]


@pytest.mark.parametrize("method", GUIDED)
def test_guidance_refuses_images_and_discrete_actions(method):
    with pytest.raises(UsageError, match="Guidance needs continuous actions"):
        fit("run", "-c", method, "-c", "laptop", *corridor("data.npz", picture))


@pytest.mark.parametrize("method", [name for name in METHODS if name not in ONLINE_METHODS + GUIDED])
def test_every_other_offline_method_trains_its_image_encoder(method):
    words = ["-c", method, "-c", "laptop", *corridor("data.npz", picture), "--model.encoder.crop=0.5"]
    name = "agent.encoder.stages.0.weight"
    checkpoint = fit("run", *words, "--trainer.max_steps=1", "--size.decay=0")
    before = weights(checkpoint)[name]
    cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=3")
    assert not torch.equal(weights(checkpoint)[name], before)


def test_a_resnet_sees_each_image_by_itself():
    words = [*corridor("data.npz", picture), "--model.encoder=ResNetEncoder", "--data.holdout=0", "--size.batch=2"]
    encoder = load_policy(fit("run", "-c", "gcbc", *words, "--trainer.max_steps=1")).agent.encoder.train()
    frames = torch.from_numpy(picture(np.arange(3)))
    torch.testing.assert_close(encoder.see(frames)[:1], encoder.see(frames[:1]), atol=1e-3, rtol=0)


def test_a_crop_moves_the_frame_and_repeats_its_edge():
    encoder, seen = ImpalaEncoder(make_spec(frame=(2, 3, 1)), crop=1.0), []
    encoder.features = lambda images: seen.append(images) or images.flatten(1)
    encoder.see(torch.arange(6, dtype=torch.uint8).reshape(1, 2, 3, 1), torch.tensor([[1, -1]]))
    assert seen[0].round().tolist() == [[[[3, 3, 4], [3, 3, 4]]]]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--model.low.head=GaussianHead", "cannot make discrete"),
        ("--model.high.head=CategoricalHead", "cannot make continuous"),
        ("--model.encoder=PlainEncoder", "cannot read images"),
        ("--model.space=StateSpace", "CodeSpace"),
        ("--model.value_stage=0.5", "value_stage 0"),
    ],
)
def test_a_part_that_does_not_suit_the_data_is_refused(option, cause):
    with pytest.raises(UsageError, match=cause):
        fit("run", "-c", "hiql", *corridor("data.npz", picture), option)


def test_a_goal_of_one_column_from_arrays_in_python():
    rng = np.random.default_rng(0)
    actions = np.repeat(rng.choice([-30.0, 30.0], (40, 1, 1)), 10, 1)
    positions = 1000 * (rng.uniform(-1, 1, (40, 1, 1)) + actions.cumsum(1) / 300)
    episodes = Episodes.from_arrays(np.concatenate([rng.normal(size=(40, 10, 1)), positions], 2), actions)
    options = {"data.goal": [1], "size.width": 16, "model.compile": False, "trainer.max_steps": 300, "task.horizon": 3}
    checkpoint = lit_hrl.fit("hgcbc", "laptop", data=episodes, options=options | {"trainer.accelerator": "cpu"})
    policy = load_policy(checkpoint)
    np.testing.assert_allclose(policy.act([[0, 0], [0, 0]], [[500], [-500]]), [[30], [-30]], atol=5)
    np.testing.assert_allclose(policy.act([[0, 0], [0, 0]], [9, 500]), [[30], [30]], atol=5)  # a whole state as goal
    figures = results(checkpoint.parents[1])["validation"]
    assert figures["action_error"] < 5 and figures["subgoal_error"] < 0.9


def test_rank_correlation_shares_ranks_between_ties():
    assert rank_correlation(torch.tensor([1.0, 5, 9, 90]), torch.tensor([1, 2, 2, 3])) == pytest.approx(0.9487, 1e-3)


def test_a_run_resumes_with_the_words_that_started_it():
    Path("mine.yaml").write_text("task: {name: corridor}")
    words = ["-c", "gcbc", "-c", "mine.yaml", *corridor("data.npz", lambda cell: cell[..., None] * 1.0)]
    cli("fit", *words, "--ckpt_path", fit("run", *words, "--trainer.max_steps=2"), "--trainer.max_steps=4")
    assert results("run")["step"] == 4
