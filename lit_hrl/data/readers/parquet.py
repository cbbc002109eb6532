"""Parquet. A column of lists counts as the columns NAME_0, NAME_1, ..."""

from pathlib import Path

import numpy as np

from lit_hrl.data.columns import TableOptions
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.readers.table import Roles, episodes_from, pd
from lit_hrl.data.storage import check_memory
from lit_hrl.errors import UsageError
from lit_hrl.extras import require

parquet = require("pyarrow.parquet", "tables", "Reading Parquet")
arrow = require("pyarrow", "tables", "Reading Parquet")


def read(path: Path, options: TableOptions) -> Episodes:
    with parquet.ParquetFile(path) as file:
        check_memory(8 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
    if not len(table):
        raise UsageError("It has no rows. Export it again.")
    found = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if not hasattr(column.type, "value_field"):
            found.append((name, column))
            continue
        lists = column.combine_chunks()
        lengths = lists.value_lengths().fill_null(0).to_numpy()  # an episode's last action may be null or empty
        if (width := lengths.max()) and np.isin(lengths, (0, width)).all():
            values, starts, blank = lists.flatten(), lengths.cumsum() - lengths, lengths == 0
            found += [(f"{name}_{i}", values.take(arrow.array(starts + i, mask=blank))) for i in range(width)]

    roles = Roles.of([name for name, _ in found], options)
    # Column by column, which leaves alone the pandas metadata and the classes that it names.
    columns = {index: found[index][1].to_pandas() for index in (roles.episode, roles.time) if index is not None}
    for index in roles.numeric:
        name, column = found[index]
        if not any(
            is_kind(column.type)
            for is_kind in (arrow.types.is_floating, arrow.types.is_integer, arrow.types.is_boolean)
        ):
            raise UsageError(f"Its column {name} holds {column.type}. Save it as numbers.")
        column = column if arrow.types.is_floating(column.type) else column.cast(arrow.float64(), safe=False)
        columns[index] = pd.Series(column.to_numpy(zero_copy_only=False), copy=False)
    integers = len(roles.action) == 1 and not arrow.types.is_floating(found[roles.action[0]][1].type)
    return episodes_from(
        columns, roles, np.arange(len(table)), integers if options.discrete is None else options.discrete
    )
