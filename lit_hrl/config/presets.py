"""Reads presets and users' files."""

from io import StringIO
from pathlib import Path
from typing import Any

import lit_hrl_configs
import yaml

from lit_hrl.config import ogbench
from lit_hrl.config.tree import Tree, combine, get, listed, merge, named, normalize
from lit_hrl.errors import UsageError, did_you_mean

ROOT = Path(lit_hrl_configs.__file__).parent
DEFAULTS = ROOT / "bases" / "defaults.yaml"
OGBENCH = ROOT / "bases" / "ogbench.yaml"
TRAITS = ROOT / "bases" / "traits.yaml"


def catalogue() -> dict[str, Path]:
    """The presets that have a file, by name. Those in `bases` are only included by others."""
    return {path.stem: path for path in sorted(ROOT.rglob("*.yaml")) if path.parent.name not in ("bases", "studies")}


def load(name: str, tags: set[str], including: tuple[Path, ...] = ()) -> Tree:
    """The settings of a preset or a user's file. A preset's name always means the preset.

    Args:
        name: What follows `-c`.
        tags: Which `when` sections apply.
        including: The files that led here through their `presets`.
    """
    if (task := name.removesuffix("-v0")) in ogbench.ALL_NAMES:
        return merge(load_file(OGBENCH, set(task.split("-"))), {"task": ogbench.identity(task)})
    presets, beside = catalogue(), including[-1].parent if including else Path()
    path = presets.get(name, beside / Path(name).expanduser())
    if not path.is_file():
        hint = did_you_mean(name, [*presets, *ogbench.ALL_NAMES])
        raise UsageError(f"There is no preset or file {name}.{hint} `lit-hrl list` shows the presets.")
    tree = load_file(path, tags, including)
    if _shipped(path) and get(tree, "model", "name") and not (including and _shipped(including[-1])):
        tree = merge(tree, load_file(TRAITS, tags))  # over the whole method, and under what the user adds to it
    return tree


def _shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(ROOT.resolve())


def read(path: Path) -> Tree:
    from omegaconf import OmegaConf  # not at the top: listing presets does not need it
    from omegaconf.errors import OmegaConfBaseException

    try:
        text = path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
        as_written = yaml.load(text, yaml.BaseLoader) or {}
        content: Any = OmegaConf.to_container(OmegaConf.load(StringIO(text)))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (yaml.YAMLError, OmegaConfBaseException, OSError) as error:
        cause = " ".join(str(error).split())[:300]
        raise UsageError(f"{path} is not valid YAML: {cause}. Indent with spaces, as `key: value`.") from None
    if not isinstance(as_written, dict):
        raise UsageError(f"{path} holds a list or bare text, not settings. Write it as `key: value` lines.")
    return _without_blanks(content, as_written)


def _without_blanks(content: Tree, as_written: Tree) -> Tree:
    """A key with nothing after it, as when its options are commented out, says nothing. Only `null` unsets."""
    return {
        key: _without_blanks(value, written) if isinstance(value, dict) and isinstance(written, dict) else value
        for key, value in content.items()
        if (written := as_written.get(key)) != "" or value is not None
    }


def load_file(path: Path, tags: set[str], including: tuple[Path, ...] = ()) -> Tree:
    """A file's settings: the `presets` it builds on, then its own, then its `when` sections that match a tag."""
    if path.resolve() in map(Path.resolve, including):
        raise UsageError(f"{path} includes itself. Take it out of its own `presets`.")
    own = read(path)
    names, cases = own.pop("presets", None) or [], own.pop("when", None) or {}
    if not isinstance(cases, dict) or not all(isinstance(case, dict) for case in cases.values()):
        raise UsageError(f"In {path}, `when` must map tags to settings, as in `when: {{stitch: {{model: ...}}}}`.")
    bases = [load(str(name), tags, (*including, path)) for name in listed(names)]
    tree = combine(bases)
    for section in (own, *(case for tag, case in cases.items() if set(str(tag).split()) <= tags)):
        tree = merge(tree, named(normalize({key: value for key, value in section.items() if value is not None})))
    plugins = [plugin for base in bases for plugin in base.get("plugin", [])]
    for plugin in map(str, filter(None, listed(own.get("plugin")))):
        plugins.append(str(path.parent / plugin) if plugin.endswith(".py") else plugin)  # a file lies beside this one
    return tree | {"plugin": list(dict.fromkeys(plugins))} if plugins or "plugin" in tree else tree
