"""Optional dependencies."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lit_hrl.errors import UsageError


def require(module: str, extra: str, purpose: str) -> Any:
    """Import a module that only an extra installs."""
    if find_spec(package := module.partition(".")[0]) is None:
        raise UsageError(f"{purpose} needs {package}. In lit-hrl's folder, run: pip install '.[{extra}]'")
    return import_module(module)
