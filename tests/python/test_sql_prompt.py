import os
import pty
import select
import signal
import subprocess

from servers import ENDLESS, EXECUTABLE
from test_cli import ENVIRONMENT


class Terminal:
    def __init__(self, folder):
        self.descriptor, theirs = pty.openpty()
        environment = ENVIRONMENT | {"XDG_STATE_HOME": str(folder), "TERM": "xterm"}
        self.process = subprocess.Popen(
            [EXECUTABLE, "sql"], stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=folder
        )
        os.close(theirs)
        self.type("")

    def type(self, keys, until="skiff> "):
        os.write(self.descriptor, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self.descriptor], [], [], 30)[0], shown
            shown += os.read(self.descriptor, 4096)
        return shown.decode()

    def leave(self):
        os.write(self.descriptor, b"\x04")
        assert self.process.wait(30) == 0
        os.close(self.descriptor)


def test_the_prompt_goes_on_after_errors_and_remembers(tmp_path):
    terminal = Terminal(tmp_path)
    terminal.type("SELECT upper('a;b') -- c;\n", until="     > ")
    assert "|A;B|" in terminal.type("AS x;\n")
    assert "TABLE_OR_VIEW_NOT_FOUND" in terminal.type("TABLE missing;\n")
    assert "|5 " in terminal.type("BEGIN BEGIN SELECT 1; END; SELECT 2 + 3; END;\n")
    terminal.type(f"{ENDLESS};\n", until="\n")
    select.select([terminal.descriptor], [], [], 0.3)
    terminal.process.send_signal(signal.SIGINT)
    terminal.type("")
    terminal.type("SELECT 6 * 7;\n")
    terminal.leave()

    terminal = Terminal(tmp_path)
    assert "|42 " in terminal.type("\x1b[A\n")
    terminal.leave()


def test_piped_statements_need_no_prompt():
    run = subprocess.run([EXECUTABLE, "sql"], input="SELECT 1; SELECT 2", capture_output=True, text=True)
    assert run.stdout == "1\n2\n"
