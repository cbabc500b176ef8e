"""The commands for which the `skiff` executable becomes Python."""

import argparse
from pathlib import Path

from skiff import check, submit


def main() -> None:
    parser = argparse.ArgumentParser("skiff")
    commands = parser.add_subparsers(required=True)
    for run in (submit.submit, submit.shell, submit.sql):
        command = commands.add_parser(run.__name__, allow_abbrev=False)
        command.set_defaults(run=run)
        submit.add_flags(command)
        if run is submit.submit:
            command.add_argument("command", nargs=argparse.REMAINDER, help="the script, then its arguments")
    command = commands.add_parser("check")
    command.set_defaults(run=check.check)
    command.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="Python files, or folders of them"
    )
    flags = parser.parse_args()
    flags.run(flags)


main()
