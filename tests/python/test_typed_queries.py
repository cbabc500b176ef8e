"""Hostile settings must not change the answer to a random query. compare_with_spark.py checks the answers."""

import pytest
from test_cases import SETTINGS
from typed_queries import TypedQuery, answer, create_tables


@pytest.mark.parametrize("settings", ["cramped", "unoptimized"])
def test_settings_change_no_answer(server, spark, settings):
    with server.session() as hostile:
        for session in (spark, hostile):
            create_tables(session, 0)
        for key, value in SETTINGS[settings].items():
            hostile.conf.set(key, value)
        compared = 0
        for query in map(TypedQuery, range(300)):
            expected, got = answer(spark, query), answer(hostile, query)
            # Whether a row that the result does not need raises depends on the plan.
            if ["error"] not in (expected, got) or not query.ansi:
                assert got == expected, query.text
                compared += 1
        assert compared > 250
