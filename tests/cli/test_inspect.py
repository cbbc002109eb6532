import json
from pathlib import Path

import numpy as np

from helpers import cli
from lit_hrl import Episodes


def inspect(capsys, *words):
    capsys.readouterr()
    cli("inspect", *words)
    return capsys.readouterr().out


def test_inspect_counts_and_finds_what_fit_would_refuse(capsys):
    Path("log.csv").write_text("run,$x_$,y,action_0\na,1,7,0.5\na,nan,7,-2\na,3,7,99\nb,4,7,1\nb,5,7,\n")
    words = ["log.csv", "--data.episode=run", "--data.state=$x_$,y"]
    found = json.loads(inspect(capsys, *words, "--json", "--plot=coverage.png"))
    assert (found["episodes"], found["transitions"], found["lengths"]["max"], found["discrete"]) == (2, 3, 2, False)
    assert (found["observation_shape"], found["action_shape"], found["constant_columns"]) == ([2], [1], ["y"])
    assert (found["action_columns"][0]["min"], found["action_columns"][0]["max"]) == (-2, 1)
    assert Path("coverage.png").read_bytes().startswith(b"\x89PNG")
    assert "nan in row 3, $x_$" in inspect(capsys, *words)


def test_inspect_names_the_row_of_an_unflagged_reset(capsys):
    Episodes.from_arrays([np.arange(200.0) % 100], [np.ones(200)]).save("log.npz")
    assert json.loads(inspect(capsys, "--json", "log.npz"))["jump_rows"] == [99]


def test_inspect_names_a_fault_in_the_val_file(capsys):
    for name, state in (("log", 2), ("log-val", "nan")):
        Path(f"{name}.csv").write_text(f"episode,obs_0,action_0\na,1,0.5\na,{state},")
    cli("inspect", "log.csv")
    assert "In its -val file, observations has nan in row 3" in capsys.readouterr().err
