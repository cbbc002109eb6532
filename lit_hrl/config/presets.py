"""Reads presets and users' files."""

from io import StringIO
from pathlib import Path
from typing import Any

import lit_hrl_configs
import yaml

from lit_hrl.config.tree import Tree, combine, merge, named, normalize
from lit_hrl.errors import UsageError, did_you_mean

ROOT = Path(lit_hrl_configs.__file__).parent
DEFAULTS = ROOT / "bases" / "defaults.yaml"


def catalogue() -> dict[str, Path]:
    """The presets by name. Those in `bases` are only included by others."""
    return {path.stem: path for path in sorted(ROOT.rglob("*.yaml")) if path.parent.name != "bases"}


def locate(name: str, beside: Path = Path()) -> Path:
    """A preset's file, or a user's. A preset's name always means the preset."""
    presets, path = catalogue(), beside / Path(name).expanduser()
    if name in presets:
        return presets[name]
    if path.is_file():
        return path
    raise UsageError(
        f"There is no preset or file {name}.{did_you_mean(name, presets)} `lit-hrl list` shows the presets."
    )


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


def load(path: Path, tags: set[str], including: tuple[Path, ...] = ()) -> Tree:
    """A file's settings: the `presets` it builds on, then its own, then its `when` sections that match a tag."""
    if path.resolve() in including:
        raise UsageError(f"{path} includes itself. Take it out of its own `presets`.")
    own = read(path)
    names, cases = own.pop("presets", None) or [], own.pop("when", None) or {}
    if not isinstance(cases, dict) or not all(isinstance(case, dict) for case in cases.values()):
        raise UsageError(f"In {path}, `when` must map tags to settings, as in `when: {{stitch: {{model: ...}}}}`.")
    paths = [locate(str(name), path.parent) for name in (names if isinstance(names, list) else [names])]
    tree = combine([load(included, tags, (*including, path.resolve())) for included in paths])
    for section in (own, *(case for tag, case in cases.items() if tag in tags)):
        tree = merge(tree, named(normalize({key: value for key, value in section.items() if value is not None})))
    if "plugin" in own:  # a file's plugins lie beside it
        plugins = [str(p) for p in (own["plugin"] if isinstance(own["plugin"], list) else [own["plugin"] or []]) if p]
        tree["plugin"] = [str(path.parent / p) if p.endswith(".py") else p for p in plugins]
    return tree
