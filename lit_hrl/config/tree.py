"""Settings as nested dicts, and how two sets of them merge.

A class and its arguments are kept in one dict, `{"class_path": "DiffusionHead", "steps": 5}`. Files may write that,
or Lightning's longer form with `init_args`, or just the name.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias, cast

Tree: TypeAlias = dict[str, Any]

KINDS = ("model", "task", "size")
CLASS = "class_path"
SLOTS = {"model.encoder", "model.space", "model.selector", "model.planner"} | {
    f"model.{level}.{part}" for level in ("high", "low") for part in ("head", "objective", "critic")
}


def normalize(node: Any, path: str = "") -> Any:
    """The short form: no dotted keys, no `init_args`, and a dict in every plugin slot."""
    if isinstance(node, str) and path in SLOTS:
        return {CLASS: node}
    if isinstance(node, list):
        return [normalize(item, f"{path}[]") for item in node]
    if isinstance(node, float) and node >= 1000 and node.is_integer() and "env_args" not in path:
        return int(node)  # a count, written as 1e6
    if not isinstance(node, dict):
        return node
    tree: Tree = {}
    for dotted, value in node.items():
        key, _, rest = str(dotted).partition(".")
        value = {rest: value} if rest else value
        if key == "init_args" and isinstance(value, dict):
            tree = merge(tree, normalize(value, path))
        elif key == CLASS:
            tree[CLASS] = value
        else:
            tree = merge(tree, {key: normalize(value, f"{path}.{key}".lstrip("."))})
    return tree


def merge(base: Any, update: Any) -> Any:
    """`update` wins. A new class drops the old class's arguments."""
    if not (isinstance(base, dict) and isinstance(update, dict)):
        return update
    old, new = (str(node.get(CLASS, "")).rpartition(".")[2] for node in (base, update))
    if old and new and old != new:
        return update
    return base | {key: merge(base.get(key), value) for key, value in update.items()}


def combine(layers: list[Tree]) -> Tree:
    """Merge presets in order. One that names a method, a task or a size replaces the one before."""
    tree: Tree = {}
    for layer in layers:
        replaced = {kind for kind in KINDS if get(layer, kind, "name") and get(tree, kind, "name")}
        kept = {key: value for key, value in tree.items() if key not in replaced}
        if planner := get(tree, "model", "planner"):  # it belongs to no method, and so outlasts one
            kept = merge(kept, {"model": {"planner": planner}})
        if (traits := get(tree, "task", "traits")) and get(tree, "task", "name") == get(layer, "task", "name"):
            kept = merge(kept, {"task": {"traits": traits}})  # they were found in the task's data
        tree = merge(kept, layer)
    return tree


def named(tree: Tree) -> Tree:
    """Another simulator is another task, and so does not keep the old task's name."""
    task = tree.get("task")
    if isinstance(task, dict) and task.keys() & {"env", "dataset"}:
        return tree | {"task": {"name": task.get("env") or task.get("dataset")} | task}
    return tree


def get(tree: Tree, *keys: str) -> Any:
    """What lies at a path, or None."""
    return reduce(lambda node, key: node.get(key) if isinstance(node, dict) else None, keys, cast(Any, tree))


def listed(value: Any) -> list[Any]:
    """Where a list is wanted, one value or none will do."""
    return [] if value is None else value if isinstance(value, list) else [value]


def flattened(tree: Tree, prefix: str = "") -> Tree:
    """With dotted keys, as flags have them. A plugin's class is the value of its slot."""
    flat: Tree = {}
    for key, value in tree.items():
        name = prefix.rstrip(".") if key == CLASS else f"{prefix}{key}"
        flat |= flattened(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat


def expand(node: Any) -> Any:
    """The long form, which jsonargparse reads."""
    if isinstance(node, list):
        return [expand(item) for item in node]
    if not isinstance(node, dict):
        return node
    tree = {key: expand(value) for key, value in node.items()}
    if CLASS not in tree:
        return tree
    own = {key: tree.pop(key) for key in (CLASS, "dict_kwargs") if key in tree}
    return own | {"init_args": tree}


def map_strings(node: Any, change: Callable[[str, str], str], path: str = "") -> Any:
    """Replace each string by `change(string, dotted path)`."""
    if isinstance(node, dict):
        return {key: map_strings(value, change, f"{path}.{key}".lstrip(".")) for key, value in node.items()}
    if isinstance(node, list):
        return [map_strings(item, change, path) for item in node]
    return change(node, path) if isinstance(node, str) else node


def map_plugins(tree: Tree, change: Callable[[str, str], str]) -> Tree:
    """Replace the class in each plugin slot by `change(class, slot)`."""

    def in_slot(text: str, path: str) -> str:
        slot = path.removesuffix(f".{CLASS}")
        return change(text, slot) if slot in SLOTS else text

    return map_strings(tree, in_slot)
