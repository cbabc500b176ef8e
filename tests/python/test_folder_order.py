"""A folder of src/ includes only itself and the folders that CMakeLists.txt declares before it."""

import re

from servers import ROOT

ORDER = re.findall(r"^skiff_folder\((\w+)", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)
SOURCES = [path for path in (ROOT / "src").rglob("*") if path.is_file()]


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def includes(path):
    return re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.MULTILINE)


def test_every_folder_is_declared():
    assert {folder_of(path) for path in SOURCES} <= set(ORDER)


def test_includes_point_up():
    wrong = [
        f"{path} includes {name}"
        for path in SOURCES
        for name in includes(path)
        if "/" in name and name.split("/")[0] in [*ORDER[ORDER.index(folder_of(path)) + 1 :], ".."]
    ]
    assert wrong == []


def test_the_protocol_stays_in_connect():
    wrong = [
        f"{path} includes {name}"
        for path in SOURCES
        for name in includes(path)
        if re.match(r"grpc|google/|spark/connect/", name) and folder_of(path) != "connect"
    ]
    assert wrong == []
