"""Defaults, a checkpoint's settings, presets and flags, merged in that order."""

import re
from functools import reduce
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lit_hrl.config import presets
from lit_hrl.config.tree import Tree, map_strings, merge, normalize
from lit_hrl.errors import UsageError, first_line

KINDS = ("model", "task", "size")
"""A layer that gives one of these a name is a method, a task or a size, and replaces the one before."""


def literal(tree: Tree) -> Tree:
    """Keep `${...}` in text from being taken for an interpolation."""
    return map_strings(tree, lambda text, _: re.sub(r"(\\*)\$\{", r"\1\1\\${", text))


def compose(names: list[str], flags: Tree | None = None, stored: Tree | None = None) -> Tree:
    """The run's settings in short form, with interpolations resolved.

    Args:
        names: Presets and files.
        flags: Dotted options from the command line.
        stored: The vetted settings of a checkpoint.
    """
    paths = [presets.locate(name) for name in names]
    # A class comes before its arguments, wherever the two flags stand.
    flags = literal(normalize(dict(sorted((flags or {}).items(), key=lambda flag: flag[0].count(".")))))

    def merged(tags: set[str]) -> Tree:
        layers = [literal(stored or {}), *(presets.load(path, tags) for path in paths)]
        for layer in (*layers, flags):
            _refuse_flat_sections(layer)
        for kind in KINDS:
            named = [layer for layer in layers if _get(layer, kind, "name")]
            for replaced in named[:-1]:
                del replaced[kind]
        return reduce(merge, [presets.load(presets.DEFAULTS, tags), *layers, flags])

    first = merged(set())
    words = str(_get(first, "task", "name")).split("-")
    config = merged({str(_get(first, "model", "regime")), str(_get(first, "task", "family")), *words})
    try:
        resolved: Any = OmegaConf.to_container(OmegaConf.create(config), resolve=True)
    except OmegaConfBaseException as error:
        raise UsageError(f"In {error.full_key}: {first_line(error)}. Fix the ${{...}} there.") from None
    return resolved


def plugins_named(names: list[str]) -> list[str]:
    """The plugins that the user's own files ask for."""
    return [plugin for name in names for plugin in presets.load(presets.locate(name), set()).get("plugin", [])]


def _refuse_flat_sections(layer: Tree) -> None:
    for section in (*KINDS, "data", "evaluation", "checkpoint", "trainer"):
        if not isinstance(layer.get(section, {}), dict):
            raise UsageError(
                f"{section} is a section of options, and cannot be {layer[section]}. Choose a preset with -c, or "
                f"set one option as --{section}.OPTION VALUE."
            )


def _get(tree: Tree, section: str, key: str) -> Any:
    node = tree.get(section)
    return node.get(key) if isinstance(node, dict) else None
