"""The manual's examples run as written, at a tiny size."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from helpers import SHORT_MAZE, cli, fit, results, settings, stored
from lit_hrl import UsageError, load_policy

REPO = Path(__file__).parents[1]
PAGES = sorted(str(path.relative_to(REPO)) for path in [REPO / "README.md", *REPO.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text(encoding="utf-8"), re.DOTALL)


def fits(page):
    """The arguments of each `lit-hrl fit` on a page."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("lit-hrl fit")]


def test_the_worked_selector_trains_and_its_checkpoint_asks_for_it(data, monkeypatch):
    Path("my_selector.py").write_text(blocks("docs/plugins.md", "python")[0])
    words = fits("docs/plugins.md")[0]
    checkpoint = fit("run", *words, *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=4")
    monkeypatch.syspath_prepend(Path.cwd())
    exec(blocks("docs/plugins.md", "python")[1], {})
    with pytest.raises(UsageError, match=r"--plugin .*my_selector\.py"):
        cli("test", "--ckpt_path", checkpoint)
    cli("test", "--ckpt_path", checkpoint, "--plugin=my_selector.py")
    assert results("run/test-1")["final_distance"] == results("run")["final_distance"]
    assert (results("run")["method"], *results("run")["code"]) == ("esd-quickstart+MySelector", "MySelector")
    with pytest.raises(UsageError, match="space StateSpace"):
        fit("code", *words, "-c", "hiql", "--data.source", data, "--trainer.max_steps=4")
    selector = load_policy(checkpoint, plugins=["my_selector.py"]).agent.selector
    assert (type(selector).__name__, selector.candidates) == ("MySelector", 8)


def test_your_own_file():
    Path("my_robot.csv").write_text(blocks("docs/data.md", "csv")[0])
    checkpoint = fit("run", *fits("docs/data.md")[0], "--trainer.max_steps=2")
    assert load_policy(checkpoint).act([0, 0], [1, 1]).shape == (2,)


def test_your_own_arrays():
    brief = '2, "model.compile": False, "evaluation.pictures": False'
    exec(blocks("docs/data.md", "python")[0].replace("2000", brief), names := {})
    assert load_policy(names["checkpoint"]).act([0, 0, 0], [1, 1, 1]).shape == (3,)


def test_a_study(capsys):
    Path("study.yaml").write_text(blocks("docs/studies.md", "yaml")[0])
    cli("sweep", "study.yaml", "--dry_run")
    commands = capsys.readouterr().out.splitlines()
    assert len(commands) == 18
    assert settings(capsys, *shlex.split(commands[-1])[2:])["model"]["selector"]["distance"] == 25


def test_an_exported_policy(trained):
    cli("export", "--ckpt_path", trained, "--output=policy.onnx")
    exec(blocks("docs/deploying.md", "python")[1], names := {})
    assert names["action"].shape == (1, 2)


def test_your_own_environment():
    Path("my_task.yaml").write_text(blocks("docs/tasks.md", "yaml")[0])
    words = ["--task.env_args.max_episode_steps=12", "--trainer.max_steps=16"]
    checkpoint = fit("run", *fits("docs/tasks.md")[0], *words)
    assert stored(checkpoint)["lit_hrl"]["config"]["task"]["env_args"]["sparse"]
    assert results("run")["final_distance"] == pytest.approx(8, abs=1)


def test_your_own_settings(capsys):
    Path("mine.yaml").write_text(blocks("docs/running.md", "yaml")[0])
    model = settings(capsys, "-c", "mine.yaml")["model"]
    assert (model["selector"]["max_steps"], model["goals"]["policy_random"]) == (25, 0.5)


def test_using_a_policy(trained):
    Path("RUN").symlink_to(trained.parents[1])
    exec(blocks("docs/deploying.md", "python")[0], names := {})
    assert names["action"].shape == (2,)


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_resolve_and_its_commands_parse(page, capsys):
    for link in re.findall(r"\]\((?!http)([^)#]+)", (REPO / page).read_text(encoding="utf-8")):
        assert (REPO / page).parent.joinpath(link).exists()
    assert not re.search(r"^\|.*\n[^|\n]", (REPO / page).read_text(encoding="utf-8"), re.MULTILINE)  # it would be a row
    for words in fits(page):
        if not any("my_" in word or "RUN" in word for word in words):
            assert settings(capsys, *words)["model"]["name"] != "custom"


@pytest.mark.parametrize("name", ["results", "methods/esd", "methods/hiql", "methods/hidi"])
def test_the_tables_of_scores_are_what_report_prints(name):
    rebuilt = runpy.run_path(str(REPO / "benchmarks/publish.py"))["rebuilt"]
    page = (REPO / f"docs/{name}.md").read_text(encoding="utf-8")
    assert rebuilt(page) == page
    assert len(re.findall("^lit-hrl report", page, re.MULTILINE)) == page.count("| Task | Method |") > 0
