"""The names of OGBench's tasks. One preset, `bases/ogbench.yaml`, serves them all."""

from itertools import product

MAZES = "medium large giant teleport"
WORDS = [
    ("pointmaze", MAZES, "navigate stitch"),
    ("antmaze", MAZES, "navigate stitch"),
    ("antmaze", "medium large teleport", "explore"),
    ("humanoidmaze", "medium large giant", "navigate stitch"),
    ("antsoccer", "arena medium", "navigate stitch"),
    ("scene", "play noisy"),
    ("cube", "single double triple quadruple", "play noisy"),
    ("puzzle", "3x3 4x4 4x5 4x6", "play noisy"),
    ("powderworld", "easy medium hard", "play"),
]
NO_VISUAL_FORM = ("pointmaze", "antsoccer", "powderworld")

NAMES = ["-".join(name) for words in WORDS for name in product(*map(str.split, words))]
ALL_NAMES = NAMES + [f"visual-{name}" for name in NAMES if not name.startswith(NO_VISUAL_FORM)]


def identity(name: str) -> dict[str, str]:
    return {"name": name, "family": name.removeprefix("visual-").partition("-")[0], "dataset": f"{name}-v0"}
