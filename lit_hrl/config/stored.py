"""The settings in a checkpoint. They come from a file that anyone may have written, so they import nothing."""

import importlib.util
import re
import shlex
from typing import Any

from lit_hrl.config.registry import Registry, module_name
from lit_hrl.config.tree import Tree, map_strings, normalize
from lit_hrl.errors import UsageError

SECTIONS = ("seed_everything", "model", "task", "size", "data", "evaluation", "checkpoint")
TRAINER_OPTIONS = ("max_steps", "max_time", "precision", "accelerator", "log_every_n_steps", "enable_progress_bar")
"""The trainer's plain options. Callbacks, loggers and the like can call anything, so they are not restored."""

IMPORT_PATH = re.compile(r"([A-Za-z_]\w*)(?:\.\w+)+|([A-Za-z_][\w.]*):.+")


def restorable(config: Tree) -> Tree:
    """The part of a run's settings that its checkpoints keep."""
    trainer = config.get("trainer", {})
    kept = {key: config[key] for key in (*SECTIONS, "plugin") if key in config}
    return kept | {"trainer": {key: trainer[key] for key in TRAINER_OPTIONS if key in trainer}}


def vetted(config: Tree, registry: Registry, simulates: bool, asked_env: str | None = None) -> Tree:
    """Stored settings, refused if they name code that is neither installed as a plugin nor loaded by the user.

    Args:
        config: The checkpoint's settings.
        registry: The plugins that the user has loaded.
        simulates: Whether the task's environment will be made, which may take a plugin too.
        asked_env: The environment that the user names now, and so trusts.
    """
    config = restorable(normalize(config))
    missing = [str(p) for p in config.pop("plugin", None) or [] if module_name(str(p)) not in registry.modules]

    def ask_for(plugins: list[str], what: str) -> UsageError:
        flags = " ".join(f"--plugin {shlex.quote(plugin)}" for plugin in plugins)
        return UsageError(
            f"This checkpoint needs {what}, and opening a checkpoint never imports code. "
            f"If you trust it, add {flags} (in Python, plugins={plugins!r})."
        )

    def check(text: str, path: str) -> Any:
        if "class_path" in text:  # the parser would read it as YAML
            raise UsageError(f"This checkpoint hides a class in --{path}, and opening a checkpoint never imports code.")
        if path.endswith("class_path") and not registry.find(text):
            if not missing and "." not in text:
                raise UsageError(f"This checkpoint needs the plugin {text}. Install the package that provides it.")
            raise ask_for(missing or [text.rpartition(".")[0]], text.rpartition(".")[2])
        if path == "task.env" and simulates and ":" in text and text != asked_env:
            if (module := text.partition(":")[0]) not in registry.modules:
                raise ask_for([module], text)
        elif _could_import(text, path) and not registry.find(text):
            module = text.partition(":")[0] if ":" in text else text.rpartition(".")[0]
            if module not in registry.modules:
                raise ask_for([module], f"{text} for --{path}")
        return text

    map_strings(config, check)
    if missing and simulates:
        raise ask_for(missing, "the plugins it was trained with")
    return config


def _could_import(text: str, path: str) -> bool:
    """Whether jsonargparse might take a plugin's option for something to import."""
    if not path.startswith("model.") or path in ("model.name", "model.reuse"):
        return False
    match = IMPORT_PATH.fullmatch(text)
    return match is not None and importlib.util.find_spec((match[1] or match[2]).partition(".")[0]) is not None
