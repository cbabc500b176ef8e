"""Spark's optimizer drops these failing parts, and so must Skiff's."""

import pytest


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT named_struct('a', id, 'b', 1 DIV id).a FROM range(1)", [(0,)]),
        ("SELECT id FROM range(3) WHERE false INTERSECT SELECT 1 DIV id FROM range(1)", []),
        ("SELECT id FROM range(3) WHERE id > 5 EXCEPT SELECT 1 DIV id FROM range(1)", []),
    ],
)
def test_unneeded_part_does_not_raise(spark, query, rows):
    assert spark.sql(query).collect() == rows
