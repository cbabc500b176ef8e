"""The JSON functions against Python's own parser, and the options that they refuse."""

import json
import random

import pytest
from pyspark.errors import PySparkException

LETTERS = "ab '\"\\/\n\x01{}[],:é€😀"


def random_text(rng):
    return "".join(rng.choices(LETTERS, k=rng.randrange(20)))


def random_record(rng):
    return {
        "s": random_text(rng),
        "n": rng.randrange(-(2**63), 2**63),
        "l": [rng.choice([None, rng.random() * 10 ** rng.randint(-30, 30)]) for _ in range(rng.randrange(4))],
        "m": {random_text(rng): {"b": rng.random() < 0.5} for _ in range(rng.randrange(3))},
    }


@pytest.mark.parametrize("seed", range(3))
def test_records_survive_a_round_trip_and_their_prefixes_are_corrupt(spark, seed):
    rng = random.Random(seed)
    records = [random_record(rng) for _ in range(300)]
    texts = [json.dumps(r, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1])) for r in records]
    pairs = [(text, text[: rng.randrange(1, len(text))]) for text in texts]
    schema = "s STRING, n LONG, l ARRAY<DOUBLE>, m MAP<STRING, STRUCT<b: BOOLEAN>>, _corrupt_record STRING"
    frame = spark.createDataFrame(pairs, "j string, cut string").selectExpr(
        f"to_json(from_json(j, '{schema}'))",
        "get_json_object(j, '$')",
        f"from_json(cut, '{schema}')._corrupt_record = cut",
    )
    answers = [(json.loads(typed), json.loads(copied), corrupt) for typed, copied, corrupt in frame.collect()]
    assert answers == [(record, record, True) for record in records]


@pytest.mark.parametrize(
    ("call", "option", "value"),
    [
        ("from_json('{}', 'a INT'", "locale", "de-DE"),
        ("from_json('{}', 'a INT'", "maxNestingDepth", "5"),
        ("schema_of_json('{}'", "maxNumLen", "5"),
        ("to_json(array(1)", "sortKeys", "true"),
    ],
)
def test_a_missing_option_is_refused_by_name(spark, call, option, value):
    with pytest.raises(PySparkException, match=f"does not support the JSON option {option}"):
        spark.sql(f"SELECT {call}, map('{option}', '{value}'))").collect()
