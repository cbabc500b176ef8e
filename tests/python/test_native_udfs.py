import os
import subprocess

import pytest
from servers import ROOT
from test_cli import skiff


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("native") / "native_udfs.so"
    flags = ["-std=c++17", "-shared", "-fPIC", "-I", ROOT / "src/udf", "-o", path]
    subprocess.run([os.environ.get("CXX", "c++"), *flags, ROOT / "examples/native_udfs.cpp"], check=True)
    return path


def test_the_example_runs(library):
    statements = """
        SELECT collatz_steps(n), count_vowels(s)
        FROM VALUES ('27', 'Tallinn'), (NULL, NULL), ('1', '') t(n, s);
        SELECT sum(count_vowels(repeat('ab', id % 20))) FROM range(100000);
        SELECT collatz_steps(id) FROM range(2)"""
    run = skiff("sql", "--native-udfs", library, "-e", statements)
    assert run.stdout == "111\t2\nNULL\tNULL\n0\t0\n950000\n"
    assert "collatz_steps failed: the start must be positive" in run.stderr


def test_a_bad_library_is_named(library):
    twice = skiff("sql", "--native-udfs", library, "--native-udfs", library, "-e", "SELECT 1")
    assert f"Cannot load {library}: the function collatz_steps exists already" in twice.stderr
    missing = skiff("sql", "--native-udfs", "missing.so", "-e", "SELECT 1")
    assert (missing.returncode, missing.stdout) == (1, "")
    assert "Cannot load missing.so" in missing.stderr
