"""Times a program in a real pseudo-terminal, by the bytes that it paints."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

_ESCAPE = re.compile(rb"\x1b\[[0-9;?<>=]*[ -/]*[@-~]")


class Terminal:
    def __init__(self, command, environment):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
        with_terminal = environment | {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "COLUMNS": "160",
            "LINES": "48",
        }
        self._painted = bytearray()
        self._started = time.perf_counter()
        self._process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=with_terminal
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def wait_for(self, words):
        """Return the seconds from the start, or the last key, until a paint has shown `words`."""
        self._painted.clear()
        while True:
            if not select.select([self._master], [], [], 120)[0]:
                raise TimeoutError(words)
            ended = self.settle(0.004)  # Searching takes time too, so it waits for a pause.
            if words.encode() in _ESCAPE.sub(b"", self._painted):
                return ended - self._started

    def settle(self, quiet):
        """Read until nothing has come for `quiet` seconds, and return the time of the last byte."""
        last = time.perf_counter()
        while select.select([self._master], [], [], quiet)[0]:
            self._painted += os.read(self._master, 1 << 20)
            last = time.perf_counter()
        return last

    def press(self, keys):
        self.settle(0.08)
        self._started = time.perf_counter()
        os.write(self._master, keys.encode())
