"""Rebuilds the manual's tables of scores: under each `lit-hrl report` of benchmarks/results stands what it prints."""

import io
import re
import shlex
from contextlib import chdir, redirect_stdout
from pathlib import Path

from lit_hrl.cli.main import run

REPO = Path(__file__).absolute().parents[1]
TABLE = re.compile(r"^(lit-hrl (report benchmarks/results/.*)\n```\n\n)(?:\|.*\n)*", re.MULTILINE)


def rebuilt(page):
    def table(match):
        with chdir(REPO), redirect_stdout(io.StringIO()) as printed:
            run([path for word in shlex.split(match[2]) for path in sorted(map(str, Path().glob(word))) or [word]])
        return match[1] + printed.getvalue()

    return TABLE.sub(table, page)


if __name__ == "__main__":
    for path in REPO.glob("docs/**/*.md"):
        path.write_text(rebuilt(path.read_text(encoding="utf-8")), encoding="utf-8")
