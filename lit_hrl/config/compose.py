"""Defaults, a checkpoint's settings, presets and flags, merged in that order."""

import re
from functools import reduce
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lit_hrl.config import presets
from lit_hrl.config.tree import Tree, combine, get, map_strings, merge, named, normalize
from lit_hrl.errors import UsageError, first_line

SECTIONS = ("model", "model.low", "model.high", "task", "size", "data", "evaluation", "checkpoint", "trainer")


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
    # A class comes before its arguments, wherever the two flags stand.
    last = named(literal(normalize(dict(sorted((flags or {}).items(), key=lambda flag: flag[0].count("."))))))

    def merged(tags: set[str]) -> Tree:
        layers = [literal(stored or {}), *(presets.load(name, tags) for name in names)]
        for layer in (*layers, last):
            _refuse_flat_sections(layer)
        return reduce(merge, [presets.load_file(presets.DEFAULTS, tags), combine(layers), last])

    first = merged(set())
    tags = {str(get(first, *key.split("."))) for key in ("model.regime", "task.family", "size.name")}
    config = merged({*tags, *str(get(first, "task", "name")).split("-"), *map(str, get(first, "task", "traits") or [])})
    _name_after_selector(config, flags or {})
    try:
        resolved: Any = OmegaConf.to_container(OmegaConf.create(config), resolve=True)
    except OmegaConfBaseException as error:
        raise UsageError(f"In {error.full_key}: {first_line(error)}. Fix the ${{...}} there.") from None
    return resolved


def _name_after_selector(config: Tree, flags: Tree) -> None:
    """A method with its selector swapped is not to be reported as that method."""
    selector, name = flags.get("model.selector"), get(config, "model", "name")
    if isinstance(selector, str) and isinstance(name, str) and "model.name" not in flags:
        suffix = "+" + selector.rpartition(".")[2]
        config["model"]["name"] = name.removesuffix(suffix) + suffix


def preview(names: list[str]) -> Tree:
    """What the presets and the user's own files say before any checkpoint is read, with the plugins of them all."""
    layers = [presets.load(name, set()) for name in names]
    return combine(layers) | {"plugin": [plugin for layer in layers for plugin in layer.get("plugin", [])]}


def asked_for(option: str, previewed: Tree, flags: Tree) -> Any:
    """The text that the user's own flags and files give an option."""
    written = get(previewed, *option.split("."))
    plain = isinstance(written, str) and "${" not in written  # an interpolation may need the checkpoint
    return flags.get(option, written if plain else None)


def _refuse_flat_sections(layer: Tree) -> None:
    for section in SECTIONS:
        if not isinstance(value := get(layer, *section.split(".")), dict | None):
            raise UsageError(
                f"{section} is a section of options, and cannot be {value}. Choose a preset with -c, or "
                f"set one option as --{section}.OPTION VALUE."
            )
