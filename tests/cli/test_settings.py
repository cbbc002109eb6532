"""How presets, files, flags and a checkpoint's settings combine."""

import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest

from helpers import assert_same_weights, cli, results, settings
from lit_hrl.config.compose import asked_for, compose, preview
from lit_hrl.config.presets import ROOT


def chosen(*presets):
    return [word for preset in presets for word in ("-c", preset)]


def test_the_order_of_a_method_a_task_and_a_size_does_not_matter(capsys):
    orders = permutations(["hiql", "pointmaze-giant-stitch", "laptop"])
    first, *others = (settings(capsys, *chosen(*order)) for order in orders)
    assert all(other == first for other in others)
    assert (first["size"]["width"], first["task"]["discount"]) == (128, 0.995)
    assert first["model"]["goals"]["policy_random"] == 0.5


def test_a_method_with_a_task_is_the_published_setting(capsys):
    offline = settings(capsys, *chosen("esd", "pointmaze-medium-navigate"))
    assert [offline["size"][key] for key in ("width", "depth", "batch", "rate")] == [512, 3, 1024, 3e-4]
    assert (offline["trainer"]["max_steps"], offline["data"]["source"]) == (1_000_000, "official")
    online = settings(capsys, *chosen("hidi", "ant-u"))
    assert [online["size"][key] for key in ("width", "batch", "rate", "updates_per_step")] == [300, 128, 1e-4, 1]
    assert online["trainer"]["max_steps"] == 1_000_000


def test_a_second_preset_of_a_kind_replaces_the_first(capsys):
    both = chosen("esd-released", "laptop", "pointmaze-giant-stitch", "gcbc", "paper", "pointmaze-medium-navigate")
    assert settings(capsys, *both) == settings(capsys, *chosen("gcbc", "pointmaze-medium-navigate"))


def test_a_second_method_replaces_the_first_within_a_file_too(capsys):
    Path("mine.yaml").write_text("presets: [esd, gcbc]")
    assert settings(capsys, "-c", "mine.yaml") == settings(capsys, "-c", "gcbc")


def test_another_simulator_does_not_keep_the_old_tasks_name(capsys):
    run = settings(capsys, *chosen("hiro", "point-u"), "--task.env=lit_hrl/PointUSparse-v0")
    assert run["task"]["name"] == "lit_hrl/PointUSparse-v0"


def test_blank_keys_change_nothing_and_counts_may_have_exponents(capsys):
    Path("mine.yaml").write_text("model:\n  high:\n  selector:\n    # distance: 3\ntrainer: {max_steps: 1e6}")
    assert settings(capsys, *chosen("hiql", "mine.yaml"), "--size.replay=2e5") == settings(capsys, "-c", "hiql")


def test_a_seed_given_to_test_reseeds_the_scoring_and_does_not_relabel_the_run(trained):
    cli("test", "--ckpt_path", trained, "--seed_everything=7", "--trainer.default_root_dir=again")
    assert (results("again")["seed"], results("again")["protocol"]["seed"]) == (0, 7)
    assert results("again")["final_distance"] != results(trained.parents[1])["final_distance"]


def test_a_flag_wins_wherever_it_stands_and_its_last_value_counts(capsys):
    assert settings(capsys, "--size.width=5", "--size.width", "7", "-c", "quickstart")["size"]["width"] == 7


def test_a_new_class_drops_the_old_classs_arguments(capsys):
    words = ["-c", "hiql", "--model.low.critic.expectile=0.6"]
    assert settings(capsys, *words)["model"]["low"]["critic"]["expectile"] == 0.6
    Path("mine.yaml").write_text("model: {low: {critic: {expectile: 0.6}}}")
    critic = settings(capsys, *chosen("hiql", "mine.yaml"), "--model.low.critic=IQLCritic")["model"]["low"]["critic"]
    assert critic == {"class_path": "IQLCritic", "expectile": 0.9}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_builds_on_presets_and_interpolates_however_it_was_saved(capsys, encoding, newline):
    text = "presets: [esd]\nsize:\n  rate:\xa01e-2\nmodel:\n  name: é\n  selector:\n    max_steps: ${size.depth}\n"
    Path("mine.yaml").write_text(text, encoding=encoding, newline=newline)
    run = settings(capsys, "-c", "mine.yaml")
    assert (run["size"]["rate"], run["model"]["name"], run["model"]["selector"]["max_steps"]) == (0.01, "é", 3)


def test_a_runs_config_repeats_it_in_a_new_folder(trained):
    cli("fit", "-c", trained.parents[1] / "config.yaml")
    (folder,) = Path("runs").iterdir()
    assert_same_weights(folder / "checkpoints/last.ckpt", trained)


def test_a_flag_overrides_a_stored_setting_and_test_leaves_the_run_alone(trained):
    def files():
        return {path: path.read_bytes() for path in trained.parents[1].rglob("*") if path.is_file()}

    before = files()
    cli("test", "--evaluation.episodes=3", "--ckpt_path", trained, "--trainer.default_root_dir=again")
    assert (results("again")["episodes"], results("again")["curve"]) == (15, [])
    assert files() == before


def test_validate_prints_the_held_out_losses(trained, capsys):
    cli("validate", "--ckpt_path", trained)
    losses = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert float(losses["validation/low/loss"]) > 0


@pytest.mark.parametrize(
    ("words", "shown"),
    [(["--help"], "--size.width"), (["--model.selector.help", "ElasticSelector"], "--model.selector.candidates")],
)
def test_help_shows_options(words, shown, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli("fit", *words)
    assert shown in capsys.readouterr().out.replace(".init_args", "")


@pytest.mark.parametrize("word", ["--help", "list"])
def test_quick_commands_do_not_import_torch(word):
    command = [sys.executable, "-X", "importtime", "-m", "lit_hrl", word]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "lit_hrl.cli.main" in imports and "torch" not in imports


def test_a_methods_goal_goes_with_it_and_anywhere_outlasts_the_task(capsys):
    first = ["-c", "anywhere", "-c", "rvs-g", "-c", "antmaze-medium-navigate"]
    assert settings(capsys, *first)["model"]["goal"] == [0, 1]
    second = settings(capsys, *first, "-c", "esd", "-c", "antmaze-large-stitch")
    assert second["model"]["goal"] is second["data"]["goal"] is None and second["evaluation"]["anywhere"]


def test_what_a_tasks_data_is_like_outlasts_its_name_but_not_another_task_or_a_flag():
    stored = compose(["hiql", "pointmaze-medium-navigate"], {"task.traits": ["images"]})
    assert compose(["pointmaze-medium-navigate"], stored=stored)["task"]["traits"] == ["images"]
    assert "traits" not in compose(["pointmaze-large-navigate"], stored=stored)["task"]
    assert compose([], {"task.traits": []}, stored)["task"]["traits"] == []


def test_a_file_keeps_the_plugins_of_the_files_it_builds_on():
    Path("base.yaml").write_text("plugin: a.py")
    Path("other.yaml").write_text("plugin: [a.py, my_package]")
    Path("mine.yaml").write_text("presets: [base.yaml, other.yaml]\nplugin: b.py")
    assert preview(["mine.yaml"])["plugin"] == ["a.py", "my_package", "b.py"]


def test_a_shipped_method_is_the_same_by_its_path():
    assert compose([str(ROOT / "methods/hiql.yaml"), "minigrid-maze"]) == compose(["hiql", "minigrid-maze"])


@pytest.mark.parametrize(("text", "found"), [("a.ckpt", "a.ckpt"), ("${oc.env:HOME}/a.ckpt", None), ("5", None)])
def test_only_plain_text_counts_before_a_checkpoint_is_read(text, found):
    Path("mine.yaml").write_text(f"model:\n  reuse: {text}")
    assert asked_for("model.reuse", preview(["mine.yaml"]), {}) == found
