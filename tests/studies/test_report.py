import csv
import io
import json
from pathlib import Path

import pytest

from helpers import cli
from lit_hrl import UsageError


def write_run(folder, seed, success, **changes):
    run = {"format": 1, "method": "hiql", "task": "pointmaze-medium-navigate", "seed": seed, "success": success}
    run |= {"step": 10, "train_seconds": 90, "precision": "32-true", "settings": {"size": {"width": 8}}}
    run |= {"data": {"source": "collect", "fingerprint": "a"}, "protocol": {"episodes_per_task": 50, "seed": seed}}
    Path("runs", folder).mkdir(parents=True)
    Path("runs", folder, "results.json").write_text(json.dumps(run | {"budget": {"max_steps": 10}} | changes))


def report(capsys, *words):
    cli("report", "runs", *words)
    return capsys.readouterr()


def test_seeds_are_averaged_beside_the_published_figure_and_unfinished_runs_are_named(capsys):
    for seed, success in enumerate([0.5, 0.7]):
        write_run(f"run-{seed}", seed, success)
    write_run("run-0/test-1", 0, 0.0)
    write_run("extended", 2, 0.0)
    Path("runs/extended/config.yaml").write_text("trainer: {max_steps: 20}")
    Path("runs/sweep.json").write_text(json.dumps({"never-started": {"variant": ""}}))
    out, errors = report(capsys, "--format=csv", "--plot=curves.png")
    (row,) = csv.DictReader(io.StringIO(out))
    expected = {"Success": "60.0", "95% interval": "50.0 to 70.0", "Seeds": "2", "Published": "79", "Minutes": "1.5"}
    assert row.items() >= expected.items() and row["Data"] == "collected"
    assert "never-started" in errors and "extended" in errors and Path("curves.png").stat().st_size > 5000


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"settings": {"size": {"width": 16}}}, "size.width"),
        ({"data": {"source": "collect", "fingerprint": "b"}}, "data.fingerprint"),
        ({"protocol": {"episodes_per_task": 5, "seed": 1}}, "protocol.episodes_per_task"),
        ({"code": {"MySelector": "edited"}}, "code.MySelector"),
        ({"step": 20}, "trainer.max_steps"),
    ],
)
def test_different_experiments_are_not_averaged(change, key, capsys):
    write_run("a", 0, 0.5)
    write_run("b", 1, 0.7, **change)
    with pytest.raises(UsageError, match=f"--by {key}"):
        report(capsys)
    assert len(report(capsys, "--by", key).out.splitlines()) == 3


def test_one_seed_twice_is_not_two_seeds(capsys):
    write_run("a", 0, 0.5)
    write_run("b", 0, 0.5)
    with pytest.raises(UsageError, match="same run"):
        report(capsys)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("markdown", r"| =a\|\<b\>\_\$x^\$ c |"),
        ("latex", r"& =a\textbar{}\textless{}b\textgreater{}\_\$x\textasciicircum{}\$ c &"),
        ("csv", ",'=a|<b>_$x^$ c,"),
    ],
)
def test_a_name_stays_text(form, expected, capsys):
    write_run("a", 0, 0.5, method="=a|<b>_$x^$\nc")
    assert expected in report(capsys, "--format", form, "--plot=curves.svg").out


def test_show_adds_fields_of_the_results(capsys):
    write_run(
        "a", 0, 0.5, curve=[{"success": 0}, {"success": 0.4}], final_distance=1.0, without_planner=0.1, device="cpu"
    )
    write_run("b", 1, 0.7, curve=[{"success": 0.6}], final_distance=2.0, without_planner=0.2, device="gpu")
    fields = {"final_distance": "1.5", "without_planner": "15.0", "device": "cpu; gpu", "curve": "40.0"}
    (row,) = csv.DictReader(io.StringIO(report(capsys, "--format=csv", *(f"--show={name}" for name in fields)).out))
    assert row.items() >= fields.items()
    with pytest.raises(UsageError, match="final_distance"):
        report(capsys, "--show=final_distanse")


def test_a_folder_inside_a_sweep_keeps_its_variants(capsys, monkeypatch):
    for width in (8, 16):
        write_run(f"hiql/{width}", 0, 0.5, settings={"size": {"width": width}})
    plan = {f"{method}/{width}": {"variant": f"width={width}"} for method in ("hiql", "esd") for width in (8, 16)}
    Path("runs/sweep.json").write_text(json.dumps(plan))
    Path("sweep.json").write_text("[1, 2]")  # some other program's
    monkeypatch.chdir("runs/hiql")
    cli("report", ".")
    out, errors = capsys.readouterr()
    assert "hiql (width=8)" in out and "hiql (width=16)" in out and not errors
    cli("report", *Path("..").iterdir())
    assert capsys.readouterr().out == out


def test_a_damaged_plan_is_named(capsys):
    write_run("hiql", 0, 0.5)
    Path("runs/sweep.json").write_text('{"hiql": {"vari')
    with pytest.raises(UsageError, match=r"sweep\.json is damaged"):
        report(capsys)


def test_a_run_from_before_an_option_existed_is_a_seed_of_one_that_leaves_it_alone(capsys):
    write_run("old", 0, 0.5, settings={"model": {"low": {}}})
    write_run("new", 1, 0.7, settings={"model": {"low": {"chunk": 1}}})
    assert "60.0" in report(capsys).out
    write_run("other", 2, 0.7, settings={"model": {"low": {"chunk": 4}}})
    with pytest.raises(UsageError, match="chunk differs"):
        report(capsys)


@pytest.mark.parametrize(("value", "cell"), [(-0.53, "-0.53"), (-1e-7, "-1e-07"), ("-1+A1", "'-1+A1")])
def test_in_csv_a_negative_number_stays_a_number(value, cell, capsys):
    write_run("a", 0, 0.5, figure=value)
    assert report(capsys, "--format=csv", "--show=figure").out.strip().endswith(f",{cell}")
