"""What the benchmarks share: building plexmap, installing the peers, running a command, and Markdown."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target")).resolve()
SHARED = HERE.parent.parent / "shared"
SETUP_SECONDS = 1800


class Failed(Exception):
    """A command exited with an error or ran out of time."""


@dataclass(frozen=True)
class Done:
    seconds: float
    megabytes: float
    output: str

    def json(self) -> Any:  # noqa: ANN401
        return json.loads(self.output)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(*command: object, timeout: float, env: Mapping[str, str] | None = None) -> Done:
    """Runs a command in this folder, and measures its wall time and peak resident memory.

    The peak is never under this process's own, about 20 MB as long as it holds no large table.
    """
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                words, stdout=out, stderr=err, cwd=HERE, env={**os.environ, **(env or {})}
            )
        except OSError as error:
            raise Failed(str(error)) from error
        timer = threading.Timer(timeout, child.kill)
        timer.daemon = True
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if child.returncode:
            cause = f"stopped after {timeout:.0f} s" if seconds >= timeout else err.read()[-1500:].strip()
            raise Failed(f"`{shlex.join(words)}`: {cause}")
        return Done(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, out.read())


def build(*targets: str) -> Path:
    """The folder of the release build."""
    note("building plexmap")
    run("cargo", "build", "--release", "--locked", "-p", "plexmap", "--bins", *targets, timeout=SETUP_SECONDS)
    return TARGET / "release"


def install_peers() -> Path:
    """A Python that has the peers."""
    note("installing the peers")
    python = TARGET / "peers/bin/python"
    if not python.exists():
        run(sys.executable, "-m", "venv", TARGET / "peers", timeout=SETUP_SECONDS)
    run(python, "-m", "pip", "install", "--quiet", "-r", "requirements.txt", timeout=SETUP_SECONDS)
    return python


def absolute(text: str) -> Path:
    """Links are not followed, since a virtual environment's Python is one."""
    return Path(os.path.abspath(text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return (
            "" if value is None else f"{value:,}" if isinstance(value, int) else str(value).replace("|", "/")
        )

    lines = ["| " + " | ".join(map(cell, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
