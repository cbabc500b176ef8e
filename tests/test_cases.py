"""Runs every case file under the default settings and under hostile ones, which must change no answer."""

from pathlib import Path

import pytest
from cases import Runner, read_cases

FOLDER = Path(__file__).parent
FILES = sorted([*FOLDER.glob("sql/**/*.sql"), *FOLDER.glob("dataframe/**/*.df")])
SETTINGS = {
    "default": {},
    "cramped": {"skiff.batchRows": "3", "skiff.forceSpill": "true"},
    "unoptimized": {"skiff.optimizer": "false"},
}


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FOLDER)))
def test_file(server, spark, tmp_path, path, settings):
    for key, value in SETTINGS[settings].items():
        spark.conf.set(key, value)
    runner = Runner(spark, path, tmp_path)
    cases = read_cases(path)
    assert any(case.answer for case in cases), "no answers are recorded: run tests/record.py"
    failures = []
    for case in cases:
        answer = runner.answer(case)
        if answer != case.answer:
            error = f"\n  {str(runner.last_error)[:300]}" if runner.last_error else ""
            failures.append(
                f"{path.name}:{case.line}: {case.statement}\n  Spark: {case.answer}\n  Skiff: {answer}{error}"
            )
            if server.process.poll() is not None:
                break
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)
