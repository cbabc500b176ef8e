"""Seeded random inputs, checked against Python's own decimals, expressions and time zones."""

import decimal
import random
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

OPERATIONS = {
    "try_add": lambda a, b: a + b,
    "try_subtract": lambda a, b: a - b,
    "try_multiply": lambda a, b: a * b,
    "try_divide": lambda a, b: a / b if b else None,
    "try_mod": lambda a, b: a % b if b else None,
}


def random_decimal(rng, digits, scale):
    size = rng.randint(0, digits)
    unscaled = rng.choice([rng.randrange(10**size), 10**size - 1, 2 ** int(size * 3.3)])
    return Decimal(f"{rng.choice('+-')}{unscaled}e-{scale}")


def as_type(value, data_type):
    if value is None:
        return None
    rounded = value.quantize(Decimal(1).scaleb(-data_type.scale), decimal.ROUND_HALF_UP)
    return rounded if abs(rounded) < 10 ** (data_type.precision - data_type.scale) else None


@pytest.mark.parametrize("seed", range(40))
def test_decimal_arithmetic_is_exact_then_rounded_half_up(spark, seed):
    rng = random.Random(seed)
    precisions = [rng.choice([4, 15, 18, 19, 30, 38]) for _ in range(2)]
    types = [(precision, rng.randint(0, rng.choice([3, precision]))) for precision in precisions]
    # A whole batch must be small to take the 64-bit loops.
    limit = rng.choice([6, 9, 17, 38])
    rows = [tuple(random_decimal(rng, min(p, limit), s) for p, s in types) for _ in range(100)]
    values = ", ".join(f"('{a:f}', '{b:f}')" for a, b in rows)
    frame = spark.sql(
        f"SELECT {', '.join(f'{name}(a, b)' for name in OPERATIONS)}, TRY_CAST(a AS DECIMAL{types[1]}) FROM "
        f"(SELECT CAST(x AS DECIMAL{types[0]}) AS a, CAST(y AS DECIMAL{types[1]}) AS b "
        f"FROM VALUES {values} t(x, y))"
    )
    result_types = [field.dataType for field in frame.schema]
    results = frame.collect()
    with decimal.localcontext(prec=200):
        for (a, b), row in zip(rows, results, strict=True):
            exact = [operation(a, b) for operation in OPERATIONS.values()] + [a]
            assert list(row) == list(map(as_type, exact, result_types)), (a, b, types)


def test_like_agrees_with_a_regular_expression(spark):
    rng = random.Random(1)
    texts = ["".join(rng.choices("aabé", k=rng.choice([0, 2, 5, 12, 13, 64, 140]))) for _ in range(200)]
    patterns = [
        "".join(rng.choices(rng.choice(["aabé%", "aaabbé%%_"]), k=rng.randint(0, 9))) for _ in range(200)
    ]
    frame = spark.createDataFrame([(text,) for text in texts], "s string")
    rows = frame.select(*[frame.s.like(pattern) for pattern in patterns]).collect()
    for index, pattern in enumerate(patterns):
        expression = re.compile(re.sub("%+", ".*", pattern).replace("_", "."))
        assert [row[index] for row in rows] == [bool(expression.fullmatch(text)) for text in texts], pattern


@pytest.mark.parametrize(
    "zone", ["America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia"]
)
def test_wall_clocks_agree_with_zoneinfo(spark, zone):
    spark.conf.set("spark.sql.session.timeZone", zone)
    rows = spark.sql("""
        SELECT t, STRING(timestamp_seconds(t)) AS wall, unix_seconds(TIMESTAMP(wall))
        FROM (SELECT id * 1800 + 1300000000 AS t FROM range(20000)
              UNION ALL SELECT id * 9999991 FROM range(-500, 5000))""").collect()
    for seconds, wall, back in rows:
        local = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)).astimezone(ZoneInfo(zone))
        assert wall == local.strftime("%Y-%m-%d %H:%M:%S")
        assert back == local.replace(fold=0).timestamp()
