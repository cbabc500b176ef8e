"""Compares an engine's answer with DuckDB's."""

import math
from decimal import Decimal

import pyarrow as pa

Row = tuple[object, ...]

# The columns by which a query sorts, where rows can tie on them and then come in any order.
_TYING_SORT_COLUMNS = {3: (1, 2), 10: (2,), 11: (1,), 18: (4, 3)}


def _rows(table: pa.Table) -> list[Row]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _same_value(actual: object, expected: object, slack: float) -> bool:
    if isinstance(actual, Decimal) and isinstance(expected, float):
        # DuckDB divides decimals as doubles, where Spark rounds to the last digit of a decimal.
        last_digit = 10.0 ** int(actual.as_tuple().exponent)
        return math.isclose(actual, expected, rel_tol=1e-12, abs_tol=slack * last_digit)
    if isinstance(actual, float) and isinstance(expected, float):
        return math.isclose(actual, expected, rel_tol=1e-9)
    return actual == expected


def difference(engine: str, query: int, actual: pa.Table, expected: pa.Table) -> str | None:
    """The first way in which `actual` is not the right answer to a query, or None."""
    if actual.shape != expected.shape:
        return f"{actual.shape} rows and columns, expected {expected.shape}"
    slack = 1.0 if engine == "sail" else 0.501  # Sail truncates a quotient.
    actual_rows, expected_rows = _rows(actual), _rows(expected)
    if keys := _TYING_SORT_COLUMNS.get(query):
        pairs = zip(sum(_rows(actual.select(keys)), ()), sum(_rows(expected.select(keys)), ()), strict=True)
        if not all(_same_value(*pair, slack) for pair in pairs):
            return "the sort columns differ"
        actual_rows.sort()
        expected_rows.sort()
    for number, (row, right_row) in enumerate(zip(actual_rows, expected_rows, strict=True)):
        if not all(_same_value(*pair, slack) for pair in zip(row, right_row, strict=True)):
            return f"row {number} is {row}, expected {right_row}"
    return None


def _loosely(value: object) -> tuple[str, float]:
    """A value as its text and its number, of which one is empty."""
    return ("", float(value)) if isinstance(value, int | float | Decimal) else (str(value), 0.0)


def unordered_difference(actual: pa.Table, expected: pa.Table, only_shape: bool = False) -> str | None:
    """The same for rows in any order. Fractions may differ by a cent, as the engines' types for them do."""
    if actual.shape != expected.shape:
        return f"{actual.shape} rows and columns, expected {expected.shape}"
    mine, right = (
        sorted(
            ([_loosely(value) for value in row] for row in _rows(table)),
            key=lambda row: ([text for text, _ in row], [round(number, 1) for _, number in row]),
        )
        for table in (actual, expected)
    )
    for row, right_row in zip([] if only_shape else mine, right, strict=False):
        for (text, number), (right_text, right_number) in zip(row, right_row, strict=True):
            if text != right_text or not math.isclose(number, right_number, rel_tol=1e-12, abs_tol=0.0101):
                return f"{text or number} is in place of {right_text or right_number}"
    return None
