"""Times plexmap and its peers in one run, on the same rows, threads and model size, and prints Markdown.

Python's peers are installed under target/. ranger and mcl are Debian's: apt-get install r-cran-ranger mcl.
Peak memory is a whole process's, with the exported tables that it reads. Run nothing else meanwhile.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
import time
from pathlib import Path

from harness import SHARED, TARGET, Failed, absolute, build, install_peers, note

from timing import commands, stages
from timing.session import Session

ROWS = stages.ROWS | commands.ROWS
GROUPS = {"stages": list(stages.ROWS), "commands": list(commands.ROWS)}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks/speed",
        description=__doc__,
        epilog="\n".join(f"{group}: {' '.join(rows)}" for group, rows in GROUPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", default=["stages"], help="rows or groups [default: stages]")
    parser.add_argument("--quick", action="store_true", help="only check that all runs, on a tiny simulation")
    parser.add_argument("--threads", type=int, default=2, help="for every program [default: 2]")
    parser.add_argument("--python", type=absolute, help="a Python that has requirements.txt installed")
    parser.add_argument("--binaries", type=absolute, help="a folder with plexmap and examples/bench_stages")
    parser.add_argument("--shared", type=absolute, default=SHARED, help="holds data/ and benchmarks/")
    args = parser.parse_args()
    args.rows = [row for name in args.rows for row in GROUPS.get(name, [name])]
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"no such row: {', '.join(unknown)}")
    if not args.quick and not (args.shared / "benchmarks").is_dir():
        parser.error(f"{args.shared} has no benchmarks/: give --shared")
    return args


def processor() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return name[1] if name else platform.machine()


def main() -> int:
    args, failures = arguments(), 0
    binaries = args.binaries or build("--example", "bench_stages")
    python = args.python or (install_peers() if set(args.rows) - set(commands.ROWS) else Path(sys.executable))
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TARGET, prefix="speed-") as work:
        session, start = (
            Session(binaries, python, args.shared, Path(work), args.threads, args.quick),
            time.time(),
        )
        scale = (
            " A tiny simulation stands in for the data, so the figures mean nothing." if args.quick else ""
        )
        print(f"{args.threads} threads on {os.cpu_count()} cores of {processor()}.{scale}", flush=True)
        for row in args.rows:
            try:
                section = ROWS[row](session)
            except Failed as failure:
                section, failures = f"Failed: {failure}", failures + 1
            print(f"\n## {row}\n\n{section}", flush=True)
            note(f"{row} is done at {time.time() - start:.0f} s")
    return int(failures > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as failure:
        sys.exit(str(failure))
