"""CSV, as programs write it and as spreadsheets save it."""

import csv
import gzip
import warnings
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from lit_hrl.data.columns import TableOptions
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.readers.numerals import as_numbers, decimal_mark
from lit_hrl.data.readers.table import Roles, episodes_from, pd
from lit_hrl.data.storage import check_memory
from lit_hrl.errors import UsageError, first_line

TITLE_ROWS = 50
SAMPLE_ROWS = 200


def read(path: Path, options: TableOptions) -> Episodes:
    check_memory(path.stat().st_size)
    try:
        skipped, separator, roles = _find_header(path, options)
        columns, file_rows, integers = _parse(path, skipped, separator, roles, options.decimal)
    except UnicodeDecodeError:
        raise UsageError('It is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise UsageError(
            f"A row does not fit the header ({first_line(error)}). Give each row one cell for each name, and "
            "put numbers with decimal commas in quotes or between semicolons."
        ) from None
    if integers and options.discrete is None:
        raise UsageError(
            f"From row {file_rows[0]} on, {roles.names[roles.action[0]]} holds only integers, which could be choices "
            "or amounts. Give --data.discrete true or --data.discrete false."
        )
    return episodes_from(columns, roles, file_rows, bool(options.discrete))


def _find_header(path: Path, options: TableOptions) -> tuple[int, str, Roles]:
    """The first line that names the columns: its number, its separator and their roles."""
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        lines = [line.strip("\n") for line in islice(file, TITLE_ROWS)]
    refusals = []
    for number, line in enumerate(lines, start=1):
        with suppress(csv.Error):  # no separator, so no header
            separator = csv.Sniffer().sniff(line, ",;\t|").delimiter
            names = [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
            try:
                return number, separator, Roles.of(names, options)
            except UsageError as error:
                refusals.append((-sum(any(map(str.isalpha, name)) for name in names), number, str(error)))
    raise UsageError(min(refusals)[2] if refusals else "It has no header. Begin it with: episode,obs_0,action_0")


def _parse(path: Path, skipped: int, separator: str, roles: Roles, decimal: str | None) -> tuple[dict, Any, bool]:
    """The columns, the rows' numbers in the file, and whether the action is one column written as integers."""

    def table(**options: Any) -> Any:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(
                path, sep=separator, skiprows=skipped, names=range(len(roles.names)), index_col=False,
                skip_blank_lines=False, skipinitialspace=True, keep_default_na=False, na_values=[""], **options,
            )  # fmt: skip

    sample = table(dtype=str, nrows=SAMPLE_ROWS)
    types: dict[int, Any] = dict.fromkeys(range(len(roles.names)), str) | dict.fromkeys(roles.numeric, float)
    if roles.time is not None and sample[roles.time].dropna().str.fullmatch(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?").all():
        types[roles.time] = float
    numeric = [index for index, kind in types.items() if kind is float]
    try:  # the quick way, for numbers that pandas reads as they are
        mark = decimal or decimal_mark(sample[numeric], separator, skipped + 1)
        cells = table(dtype=types, decimal=mark)
    except (pd.errors.ParserError, UnicodeDecodeError):
        raise
    except ValueError:
        cells = table(dtype=str).apply(lambda column: column.str.strip().replace("", None))
        mark = decimal or decimal_mark(cells[numeric], separator, skipped + 1)
        for index in numeric:
            cells[index] = as_numbers(cells[index], mark, roles.names[index], skipped + 1)

    if cells[roles.episode].isna().any():
        cells = cells.dropna(how="all", subset=[roles.episode, *roles.numeric])
    if cells.empty:
        raise UsageError("It has a header and no rows. Export it again.")
    codes, labels = pd.factorize(cells[roles.episode])
    same, stripped = pd.factorize(pd.Index(np.asarray(labels)).str.strip())
    columns = dict(cells.items()) | {roles.episode: pd.Categorical.from_codes(np.append(same, -1)[codes], stripped)}
    actions = cells[roles.action[0]].dropna()
    integers = len(roles.action) == 1 and (actions == actions.round()).all()
    integers = integers and not sample[roles.action[0]].str.contains(mark, regex=False).any()
    return columns, cells.index.to_numpy() + skipped + 1, integers
