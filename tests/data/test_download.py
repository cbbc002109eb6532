import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import h5py
import numpy as np
import pytest

from helpers import walk
from lit_hrl import UsageError
from lit_hrl.data.source import Data
from lit_hrl.tasks.task import Task

NAME = "pointmaze-medium-navigate-v0"
TASK = Task(dataset=NAME)


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A dataset host on loopback, which serves the test's `site` folder."""
    walk(tmp_path / "site" / f"{NAME}.npz", episodes=10)
    walk(tmp_path / "site" / f"{NAME}-val.npz", episodes=2)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("LIT_HRL_DATASET_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    stop(server)


def stop(server):
    server.shutdown()
    server.server_close()


def test_a_downloaded_dataset_is_read_from_the_cache_once_its_host_is_down(host):
    assert [len(part) for part in Data("official").load(TASK)] == [10, 2]
    stop(host)
    assert [len(part) for part in Data("official").load(TASK)] == [10, 2]


@pytest.mark.parametrize("fault", ["down", "missing", "truncated", "a web page", "a flipped byte"])
def test_a_failed_download_names_the_cure_and_caches_nothing(host, fault, tmp_path):
    file = tmp_path / "site" / f"{NAME}.npz"
    whole = file.read_bytes()
    if fault == "down":
        stop(host)
    elif fault == "missing":
        file.unlink()
    else:
        flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
        file.write_bytes({"truncated": whole[:-100], "a web page": b"<html>", "a flipped byte": flipped}[fault])
    with pytest.raises(UsageError, match=r"(?s)Could not download.*--data.source collect"):
        Data("official").load(TASK)
    assert not Data("official").cached_path(TASK).exists()


def test_a_second_try_fetches_only_what_the_first_did_not(host, tmp_path):
    (tmp_path / "site" / f"{NAME}.npz").unlink()
    with pytest.raises(UsageError, match="Could not download"):
        Data("official").load(TASK)
    walk(tmp_path / "site" / f"{NAME}.npz", episodes=10)
    (tmp_path / "site" / f"{NAME}-val.npz").unlink()
    assert [len(part) for part in Data("official").load(TASK)] == [10, 2]


def test_collected_data_never_stands_in_for_official_data():
    Data("collect", episodes=1).load(TASK)
    with pytest.raises(UsageError, match="Could not download"):
        Data("official").load(TASK)


def test_a_d4rl_file_comes_from_the_mirror_under_its_published_name(host, tmp_path):
    with h5py.File(tmp_path / "site" / "kitchen.hdf5", "w") as file:
        file.update(observations=np.zeros((8, 60)), actions=np.zeros((8, 9)), terminals=np.arange(8) % 4 == 3)
    episodes, _ = Data("official", holdout=0).load(Task("kitchen", download="unset://d4rl/kitchen.hdf5", state_size=30))
    assert episodes.observations.shape == (8, 30) and episodes.ends.tolist() == [3, 7]


def test_a_downloaded_table_is_read_with_the_users_options(host, tmp_path):
    (tmp_path / "site" / "log.csv").write_text("run,obs_0,action_0\na,1,0.5\na,2,")
    episodes, _ = Data("official", episode="run").load(Task("log", download="unset://logs/log.csv"))
    assert episodes.observations.tolist() == [[1], [2]]
