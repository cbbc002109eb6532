"""Finds plugins by name: those loaded with `--plugin`, then those in the entry-point group."""

import hashlib
import importlib
import importlib.util
import re
import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from lit_hrl.errors import UsageError, did_you_mean, first_line

GROUP = "lit_hrl.plugins"
DIGESTS: dict[str, str] = {}
"""By module, a hash of each `--plugin` file as it was loaded."""


def installed() -> list[EntryPoint]:
    """The installed plugins, without importing them."""
    return sorted(entry_points(group=GROUP), key=lambda entry: entry.value)


def is_file(plugin: str) -> bool:
    return plugin.endswith(".py") or Path(plugin).name != plugin


def module_name(plugin: str) -> str:
    """The module that `--plugin` loads. A file gets a prefix, so that `select.py` cannot shadow anything."""
    return "lit_hrl_local_" + re.sub(r"\W", "_", Path(plugin).stem) if is_file(plugin) else plugin


def _load(plugin: str) -> ModuleType:
    path = Path(plugin).expanduser().absolute()
    if is_file(plugin) and not (path.is_file() and path.suffix == ".py"):
        raise UsageError(f"There is no Python file {plugin}. Give --plugin a .py file or a module's name.")
    if (beside := str(path.parent)) not in sys.path:
        sys.path.append(beside)  # as for a script: what lies beside it can be imported
    name = module_name(plugin)
    try:
        if not is_file(plugin):
            return importlib.import_module(name)
        if name not in sys.modules or sys.modules[name].__file__ != str(path):
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec is not None and spec.loader is not None
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            DIGESTS[name] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
            spec.loader.exec_module(module)
        return sys.modules[name]
    except Exception as error:
        sys.modules.pop(name, None)
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f" at line {lines[-1]}" if lines else ""
        raise UsageError(
            f"The plugin {plugin} could not be loaded{place}: {type(error).__name__}: {first_line(error)}\n"
            "Check its name, and that Python can run it."
        ) from None


def _parts(module: ModuleType) -> dict[str, type]:
    from lit_hrl.parts.part import Part  # not at the top: listing plugins must not wait for torch

    return {
        value.__name__: value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Part)
    }


def path_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


class Registry:
    """The plugins that one command may use.

    Args:
        plugins: Files and modules that the user named. They are loaded now.
    """

    def __init__(self, plugins: list[str]) -> None:
        unique = dict.fromkeys(str(Path(p).expanduser().absolute()) if is_file(p) else p for p in plugins)
        self.plugins = list(unique)
        self.modules = {module_name(plugin): _load(plugin) for plugin in self.plugins}
        self._local = [kind for module in self.modules.values() for kind in _parts(module).values()]
        self._entries = installed()

    def find(self, name: str) -> type | None:
        """The class with this name or dotted path. Only installed plugins are imported to look for it."""
        for kind in self._local:
            if name in (kind.__name__, path_of(kind)):
                return kind
        for entry in self._entries:
            if entry.attr and name in (entry.name, entry.attr, f"{entry.module}.{entry.attr}"):
                return entry.load()
        for entry in self._entries:  # an entry point may name a whole module
            for kind in [] if entry.attr else _parts(entry.load()).values():
                if name in (kind.__name__, path_of(kind)):
                    return kind
        return None

    def resolve(self, name: str, option: str) -> str:
        """The import path of a class that the user named. A dotted path is left for jsonargparse to import."""
        if kind := self.find(name):
            return path_of(kind)
        if "." in name:
            return name
        known = [kind.__name__ for kind in self._local] + [entry.attr for entry in self._entries if entry.attr]
        raise UsageError(
            f"Unknown plugin {name} for --{option}.{did_you_mean(name, known)} "
            "`lit-hrl list` shows the installed ones, and --plugin FILE loads your own."
        )

    def shorten(self, path: str) -> str:
        """How a class is stored: by name if that is how it is installed, so that its module is free to move."""
        name = path.rpartition(".")[2]
        is_installed = any(f"{entry.module}.{entry.attr}" == path for entry in self._entries)
        kind = self.find(name) if is_installed else None
        return name if kind and path_of(kind) == path else path
