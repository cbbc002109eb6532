"""Numbers as people and spreadsheets write them. Cells are pandas text, and `first_row` is the file's row of cell 0."""

from typing import Any

from lit_hrl.errors import UsageError

GROUPED_OR_DECIMAL = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
"""Such as 1,234: a thousand and more, or one and a bit."""


def decimal_mark(table: Any, separator: str, first_row: int) -> str:
    """The mark that the table's own numbers show."""
    cells = table.stack().dropna().str.strip()
    marked = cells[cells.str.contains(r"\d[.,]|[.,]\d")]
    telling = marked[~marked.str.fullmatch(GROUPED_OR_DECIMAL)]
    if len(telling):
        commas = telling.str.contains(r"^[^,]*,[^.,]*$") | telling.str.fullmatch(r"[^.,]*(?:\.\d{3}){2,}")
        return "," if commas.mean() > 0.5 else "."
    for (row, _), text in marked[marked.str.contains(",") | (separator == ";")].head(1).items():
        raise UsageError(
            f"Row {first_row + row} has {text}, and no number shows whether that mark is for decimals or thousands. "
            "Give --data.decimal , or --data.decimal ."
        )
    return "."


def as_numbers(cells: Any, mark: str, name: str, first_row: int) -> Any:
    """One column as floats. Blanks become NaN."""
    group = "[" + {".": ",", ",": "."}[mark] + " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
    number = rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    text = cells.str.lower().str.replace("\N{MINUS SIGN}", "-")
    text = text.mask(text.isin(["na", "n/a", "#n/a", "null", "none", "-"])).replace({"true": "1", "false": "0"})
    for row, value in cells[text.notna() & ~text.str.fullmatch(rf"{number}|[-+]?(?:nan|inf)")].head(1).items():
        raise UsageError(
            f"Row {first_row + row} has {value[:40]!r} under {name}, which is no number with {mark!r} as its decimal "
            "mark. Repair the cell, or remove the row if it is not data."
        )
    return text.str.replace(group, "", regex=True).str.replace(mark, ".", regex=False).astype(float)
