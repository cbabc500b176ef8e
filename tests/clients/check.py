"""Installs each supported client, runs a job of this folder with it, and compares with what Spark printed.

    scripts/env python tests/clients/check.py FOLDER [NAME...]

The clients are kept in FOLDER. The JVM's needs a JDK and Maven.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from servers import EXECUTABLE, Server  # noqa: E402

PACKAGES = {
    "full-3.5": ["pyspark==3.5.*", "py4j"],
    **{f"light-{release}": [f"pyspark-client=={release}.*"] for release in ("4.0", "4.1", "4.2")},
    **{f"full-{release}": [f"pyspark=={release}.*", "py4j"] for release in ("4.0", "4.1", "4.2")},
    "ibis": "ibis-framework sqlglot parsy toolz atpublic rich pyarrow-hotfix".split(),
}
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>skiff</groupId><artifactId>clients</artifactId><version>1</version>
<dependencies><dependency><groupId>org.apache.spark</groupId>
<artifactId>spark-connect-client-jvm_2.13</artifactId><version>4.2.0</version></dependency></dependencies>
</project>"""


def install(name, folder):
    if name == "jvm":
        folder.mkdir(parents=True)
        (folder / "pom.xml").write_text(POM)
        command = ["mvn", "-q", "-f", folder, "dependency:copy-dependencies", "-DoutputDirectory=lib"]
    else:
        command = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            folder,
            *PACKAGES[name],
        ]
    subprocess.run(command, check=True)


def passes(name, folder):
    if not folder.exists():
        install(name, folder)
    with Server() as server, tempfile.TemporaryDirectory() as data:
        if name == "jvm":
            job = HERE / "Orders.java"
            opens = [
                f"--add-opens=java.base/{part}=ALL-UNNAMED" for part in ("java.nio", "sun.util.calendar")
            ]
            command = ["java", *opens, "-cp", folder / "lib/*", job, server.url]
        elif name == "ibis":
            job = HERE / "ibis_orders.py"
            command = [sys.executable, job, server.url]
        else:
            job = HERE / "pyspark_orders.py"
            command = [EXECUTABLE, "submit", job]
        path = os.pathsep.join([str(folder), str(HERE.parent.parent / "python")])
        environment = os.environ | {"PYTHONPATH": path, "PYSPARK_PYTHON": sys.executable, "TZ": "UTC"}
        run = subprocess.run([*command, data], capture_output=True, text=True, env=environment, cwd=data)
    same = run.returncode == 0 and run.stdout == job.with_suffix(".out").read_text()
    print(name, "passes" if same else f"fails:\n{run.stdout}{run.stderr[-3000:]}", flush=True)
    return same


if __name__ == "__main__":
    root = Path(sys.argv[1]).resolve()
    sys.exit(not all([passes(name, root / name) for name in sys.argv[2:] or [*PACKAGES, "jvm"]]))
