import gzip
import json
import os
import pickle
import sys
import zipfile
from pathlib import Path

import h5py
import minari
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import formats
from formats import flat, write_hdf5, write_minari, write_npz
from lit_hrl import Episodes, UsageError
from lit_hrl.data import storage
from lit_hrl.data.readers import validation_path
from lit_hrl.data.source import Data
from lit_hrl.tasks.task import Task

RNG = np.random.default_rng(0)
# Twelve episodes and twelve columns, so that sorting either by name would put 10 before 2.
ACTIONS = [RNG.uniform(-30, 30, (length, 2)).astype(np.float32) for length in RNG.integers(2, 9, 12)]
STATES = [RNG.normal(0, 1000, (len(actions) + 1, 12)).astype(np.float32) for actions in ACTIONS]


def load(source, task=None, **options):
    return Data(str(source), holdout=0, **options).load(task or Task())[0]


@pytest.mark.parametrize("write", formats.WRITERS)
def test_the_same_trajectories_give_the_same_episodes_in_every_format(write):
    episodes, expected = load(write(STATES, ACTIONS)), flat(STATES, ACTIONS)
    np.testing.assert_array_equal(episodes.observations, expected["observations"], strict=True)
    np.testing.assert_array_equal(episodes.last, expected["terminals"])
    np.testing.assert_array_equal(episodes.actions[~episodes.last], np.concatenate(ACTIONS), strict=True)
    assert episodes.fingerprint() == Episodes.from_arrays(STATES, ACTIONS).fingerprint()


@pytest.mark.parametrize("write", [formats.ogbench_npz, formats.d4rl, formats.calvin, formats.parquet])
def test_a_file_cut_short_is_refused_by_name(write):
    path = Path(write(STATES, ACTIONS))
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(UsageError, match=f"{path.name} cannot be read"):
        load(path)


@pytest.mark.parametrize(
    "write", [formats.ogbench_npz, formats.d3rlpy, formats.minari_id, formats.csv, formats.parquet]
)
def test_whole_valued_float_actions_stay_continuous(write):
    episodes = load(write(STATES, [np.sign(actions[:, :1]) for actions in ACTIONS]))
    assert not episodes.discrete and episodes.actions.shape[1:] == (1,)


def test_integer_actions_are_discrete_unless_the_user_says_otherwise():
    path = formats.ogbench_npz(STATES, [np.where(actions[:, 0] > 0, 6, 2) for actions in ACTIONS])
    assert load(path).action_labels().tolist() == [2, 6]
    assert load(path, discrete=False).actions.dtype == np.float32


def line(rows):
    return {"observations": np.arange(rows, dtype=float)[:, None], "actions": np.ones((rows, 1))}


def test_antmazes_terminals_near_the_goal_end_nothing_and_kitchens_do():
    timeouts, rows = np.arange(20) == 11, np.arange(20)
    ant = write_hdf5("ant.hdf5", **line(20), terminals=np.isin(rows, [5, 6, 7, 8, 15]), timeouts=timeouts)
    kitchen = write_hdf5("kitchen.hdf5", **line(20), terminals=np.isin(rows, [5, 15]), timeouts=timeouts)
    assert (load(ant).ends.tolist(), load(kitchen).ends.tolist()) == ([11, 19], [5, 11, 15, 19])


def test_next_observations_that_were_shifted_across_a_reset_add_no_transition():
    arrays = line(6) | {"next_observations": np.arange(1.0, 7)[:, None], "timeouts": np.arange(6) == 2}
    episodes = load(write_hdf5("shifted.hdf5", **arrays))
    assert (episodes.observations[:, 0].tolist(), episodes.ends.tolist()) == ([0, 1, 2, 3, 4, 5, 6], [2, 6])


def test_next_observations_that_differ_only_by_rounding_end_no_episode():
    states = np.arange(7)[:, None] / 7
    arrays = line(6) | {"observations": states[:-1].astype(np.float32), "next_observations": states[1:]}
    assert load(write_hdf5("rounded.hdf5", **arrays, timeouts=np.zeros(6))).ends.tolist() == [6]


def test_even_a_small_log_has_an_episode_held_out():
    Episodes.from_arrays(np.zeros((3, 4, 1)), np.zeros((3, 3, 1))).save("few.npz")
    assert list(map(len, Data("few.npz").load(Task()))) == [2, 1]


def with_resets():
    """Three walks of 100 rows, flagged as one."""
    steps = RNG.uniform(-0.2, 0.2, (3, 100, 2))
    states = (steps.cumsum(1) + np.array([[[0, 0]], [[20, 5]], [[8, 15]]])).reshape(-1, 2)
    return {"observations": states, "actions": steps.reshape(-1, 2), "terminals": np.arange(300) == 299}


def test_d4rls_unflagged_resets_end_episodes():
    assert load(write_hdf5("resets.hdf5", **with_resets())).ends.tolist() == [99, 199, 299]


def test_elsewhere_a_jump_needs_the_user_to_say_what_it_is():
    path = write_npz("jumps.npz", **with_resets())
    with pytest.raises(UsageError, match=r"after row 99, and in 1 more.*--data.jumps split"):
        load(path)
    assert load(path, jumps="split").ends.tolist() == [99, 199, 299]
    assert len(load(path, jumps="keep")) == len(load(path, Task(teleports=True))) == 1


def test_a_wrapping_angle_and_a_switch_are_no_resets():
    time = np.arange(2000)
    states = np.stack([(0.05 * time + np.pi) % (2 * np.pi) - np.pi, time // 700 % 2, np.sin(0.01 * time)], 1)
    assert len(load(write_npz("robot.npz", observations=states, actions=states, terminals=time == 1999))) == 1


def test_procgens_export_ends_at_done_and_ignores_its_wrong_next_frames():
    frames = RNG.integers(256, size=(7, 3, 16, 16), dtype=np.uint8)
    arrays = {"observation": frames, "next_observation": 0 * frames, "done": np.arange(7) == 3}
    episodes = load(write_npz("level.npz", **arrays, action=np.array([2, 3, 5, 6, 2, 3, 5])))
    assert (episodes.ends.tolist(), episodes.action_labels().tolist()) == ([3, 6], [2, 3, 5])
    np.testing.assert_array_equal(episodes.observations, frames.transpose(0, 2, 3, 1), strict=True)


@pytest.mark.parametrize("write", [formats.ogbench_npz, formats.ogbench_shards, formats.d4rl])
def test_many_frames_are_mapped_from_disk(write, monkeypatch):
    monkeypatch.setattr(storage, "MAPPED_BYTES", 1000)
    frames = [RNG.integers(256, size=(len(states), 16, 16, 3), dtype=np.uint8) for states in STATES]
    episodes = load(write(frames, ACTIONS))
    assert isinstance(episodes.observations, np.memmap)
    np.testing.assert_array_equal(episodes.observations, np.concatenate(frames))


def test_a_missing_shard_is_noticed():
    path = formats.ogbench_shards(STATES, ACTIONS)
    Path("big-004.npz").unlink()
    with pytest.raises(UsageError, match=r"after big-003\.npz is missing"):
        load(path)


def test_minaris_position_joins_the_state_and_its_stale_goal_does_not():
    seen = [{"observation": s[:, 2:], "achieved_goal": s[:, :2], "desired_goal": 0 * s[:, :2]} for s in STATES]
    episodes = load(write_minari("ant-v0", seen, ACTIONS))
    np.testing.assert_array_equal(episodes.observations, np.concatenate(STATES))
    assert episodes.origin.layout.goal_columns == (0, 1)


def test_minari_never_makes_the_environment_that_a_dataset_names():
    metadata = formats.minari_folder(STATES, ACTIONS) / "data/metadata.json"
    spec = json.dumps({"id": "Bad-v0", "entry_point": "os:mkdir", "kwargs": {"path": "ran"}, "additional_wrappers": []})
    stored = json.loads(metadata.read_text()) | {"env_spec": spec}
    metadata.write_text(json.dumps(stored))
    assert len(load("mine/walk-v0")) == 12
    metadata.write_text(json.dumps({key: value for key, value in stored.items() if key != "action_space"}))
    with pytest.raises(UsageError, match="would run"):
        load("mine/walk-v0")
    assert not Path("ran").exists()


def test_minaris_host_being_down_names_the_cure(monkeypatch):
    def down(_):
        raise ConnectionError("no route")

    monkeypatch.setattr(minari, "download_dataset", down)
    with pytest.raises(UsageError, match=r"(?s)no route.*MINARI_DATASETS_PATH"):
        load("D4RL/door/human-v2")


@pytest.mark.parametrize("protocol", [2, 3, 5])
def test_calvins_state_is_its_first_21_columns_in_any_pickle_protocol(protocol):
    states = [np.asfortranarray(np.tile(episode, 3)) for episode in STATES]
    episodes = load(formats.calvin(states, ACTIONS, protocol))
    np.testing.assert_array_equal(episodes.observations, np.concatenate(states)[:, :21])


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_a_pickle_that_names_a_function_is_refused_unrun():
    Path("calvin.gz").write_bytes(gzip.compress(pickle.dumps([{"obs": Payload()}])))
    write_npz("objects.npz", **flat(STATES, ACTIONS) | {"observations": np.array([Payload()])})
    for path, cause in (("calvin.gz", "mkdir, which would run code"), ("objects.npz", "holds objects")):
        with pytest.raises(UsageError, match=cause):
            load(path)
    assert not Path("ran").exists()


@pytest.mark.parametrize("shape", [(10**13, 8), (10**13, 64, 64, 3)])
def test_a_declared_size_past_the_machines_is_refused_before_reading(shape):
    with h5py.File(write_hdf5("huge.hdf5", actions=[0.0], terminals=[1]), "a") as file:
        file.create_dataset("observations", shape, np.uint8, chunks=True)
    with zipfile.ZipFile(write_npz("huge.npz", actions=[0.0], terminals=[1]), "a") as archive:
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        with archive.open("observations.npy", "w") as file:
            np.lib.format.write_array_header_1_0(file, header)
    for path in ("huge.hdf5", "huge.npz"):
        with pytest.raises(UsageError, match="GB is free"):
            load(path)


def test_a_missing_extra_is_named(monkeypatch):
    path = formats.d4rl(STATES, ACTIONS)
    monkeypatch.delitem(sys.modules, "lit_hrl.data.readers.hdf5", raising=False)
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[hdf5\]'"):
        load(path)


def test_arrays_from_python_are_left_as_they_were():
    actions = np.ones((2, 5, 1), np.float32)
    episodes = Episodes.from_arrays(np.zeros((2, 5, 3)), actions)
    assert actions.all() and episodes.actions[:, 0].tolist() == [1, 1, 1, 1, 0] * 2


@pytest.mark.parametrize("blank", [None, []])
def test_a_parquet_list_may_be_blank_on_an_episodes_last_row(blank):
    columns = {"episode": [0, 0, 1, 1], "obs": [[1.0], [2.0], [3.0], [4.0]]}
    pq.write_table(pa.table(columns | {"action": [[0.5, 1.5], blank, [2.5, 3.5], blank]}), "log.parquet")
    assert load("log.parquet").actions.tolist() == [[0.5, 1.5], [0, 0], [2.5, 3.5], [0, 0]]


def test_a_column_at_rest_is_not_refused_for_its_jitter():
    states = np.stack([np.arange(50.0), 0.42 + 1e-12 * np.arange(50)], 1)
    assert Episodes.from_arrays([states], [np.ones(50)]).observations[-1].tolist() == pytest.approx([49, 0.42])


@pytest.mark.parametrize("name", ["a-val.npz", "a.v2-val.npz", "a-val.csv.gz", "a-val.gz"])
def test_val_comes_before_the_whole_suffix(name):
    assert validation_path(Path(name.replace("-val", ""))).name == name


def test_shards_may_share_one_val_file():
    for name, count in (("d-000", 3), ("d-001", 4), ("d-val", 2)):
        Episodes.from_arrays(STATES[:count], ACTIONS[:count]).save(f"{name}.npz")
    assert [len(part) for part in Data("d.npz").load(Task())] == [7, 2]
