"""Runs the conformance suites in ../shared, and fails if one passes fewer cases than floors.json says."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from servers import EXECUTABLE, ROOT, Server

SHARED = ROOT.parent / "shared"
FLOORS = json.loads((Path(__file__).parent / "floors.json").read_text())


def holds(name: str, script: str, *arguments: str) -> bool:
    run = subprocess.run([sys.executable, SHARED / script, *arguments], capture_output=True, text=True)
    score = re.search(r"(\d+) passed, \d+ failed\s*$", run.stdout)
    if not score or run.returncode > 1:
        print(f"{name} did not finish:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
        return False
    print(f"{name}: {score[1]} cases pass, and the floor is {FLOORS[name]}", flush=True)
    return int(score[1]) >= FLOORS[name]


def main() -> int:
    if not SHARED.is_dir():
        print("Skipped the conformance suites: there is no ../shared")
        return 0
    serve = f"{shlex.quote(str(EXECUTABLE))} serve --port {{port}}"
    results = [holds(name, f"conformance/{name}.py", "--serve", serve) for name in ("golden", "doctests")]
    with Server() as server:
        results.append(holds("traps", "traps/run.py", "--remote", server.url, f"{SHARED}/traps/cases.jsonl"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
