"""Seeded round trips through variants, CSV and XML, and collated keys against Python's own."""

import json
import random
from collections import Counter

import pytest
from pyspark.sql.types import VariantVal

LETTERS = "aAbB ,\"\\<&>'éÉ😀"


def random_text(rng, letters=LETTERS):
    return "".join(rng.choices(letters, k=rng.randrange(20)))


def random_json(rng, depth=0):
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind < 4:
        return [
            None,
            rng.random() < 0.5,
            rng.randrange(-(2**63), 2**63) >> rng.randrange(64),
            random_text(rng) * 5,
        ][kind]
    items = [random_json(rng, depth + 1) for _ in range(rng.choice([0, 2, 300 if depth == 0 else 3]))]
    return items if kind == 4 else {random_text(rng): item for item in items}


def test_variants_hold_the_json_that_they_were_made_of(spark, tmp_path):
    rng = random.Random(0)
    values = [random_json(rng) for _ in range(60)]
    texts = spark.createDataFrame(
        [(i, json.dumps(value)) for i, value in enumerate(values)], "i int, j string"
    )
    texts.selectExpr("i", "parse_json(j) v").write.parquet(str(tmp_path / "v"))
    rows = spark.read.parquet(str(tmp_path / "v")).selectExpr("i", "v", "to_json(v) j").orderBy("i").collect()
    assert [json.loads(row.j) for row in rows] == values
    assert [row.v.toPython() for row in rows] == values


def test_damaged_variants_are_found_invalid(spark):
    rng = random.Random(1)
    whole = VariantVal.parseJson('{"a": [1, "some text", {"b": 2.5}], "c": true}')
    cut = [VariantVal(whole.value[:end], whole.metadata) for end in range(len(whole.value))]
    noise = [VariantVal(rng.randbytes(rng.randrange(1, 30)), whole.metadata) for _ in range(500)]
    rows = spark.createDataFrame(list(enumerate([whole, *cut, *noise])), "i int, v variant")
    valid = [row.ok for row in rows.selectExpr("i", "is_valid_variant(v) ok").orderBy("i").collect()]
    assert valid[: len(cut) + 1] == [True] + [False] * len(cut)


@pytest.mark.parametrize("form", ["csv", "xml"])
def test_records_survive_a_round_trip(spark, form):
    rng = random.Random(2)
    records = [(f"x{random_text(rng)}x", rng.randrange(-(2**63), 2**63), rng.random()) for _ in range(300)]
    schema = "s string, n long, d double"
    back = spark.createDataFrame(records, schema).selectExpr(
        f"from_{form}(to_{form}(struct(*)), '{schema}') r"
    )
    assert sorted(tuple(row.r) for row in back.collect()) == sorted(records)


@pytest.mark.parametrize("collation", ["UTF8_LCASE_RTRIM", "UNICODE_CI_RTRIM"])
def test_collated_keys_group_and_join_as_their_folded_forms(spark, collation):
    rng = random.Random(3)
    words = [rng.choice(["", "a long shared start "]) + random_text(rng, "aAéÉ ")[:4] for _ in range(3000)]
    counts = Counter(word.lower().rstrip(" ") for word in words)
    spark.createDataFrame([(word,) for word in words], f"w string collate {collation}").createTempView(
        "words"
    )
    groups = spark.sql("SELECT w, count(*) FROM words GROUP BY w").collect()
    assert sorted((word.lower().rstrip(" "), count) for word, count in groups) == sorted(counts.items())
    pairs = spark.sql("SELECT count(*) FROM words JOIN words other USING (w)").first()[0]
    assert pairs == sum(count**2 for count in counts.values())


def test_a_subquery_tells_equal_outer_strings_apart(spark):
    rows = spark.sql("""
        SELECT w, (SELECT count(*) FROM range(128) WHERE id < ascii(w)) FROM
        VALUES ('a' COLLATE UTF8_LCASE), ('A' COLLATE UTF8_LCASE) t(w)""").collect()
    assert dict(map(tuple, rows)) == {"a": ord("a"), "A": ord("A")}
