"""The `sh` blocks of the README and the tutorial run."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]

# The other steps of .ci/run cover the tests and the installs, and `fetch` needs the network.
NOT_HERE = (
    "cargo test",
    "cargo install",
    "pip install",
    "maturin",
    ".ci/run",
    "bash .ci/run",
    "plexmap fetch",
)


def commands(page: str) -> list[str]:
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    found = [line for line in lines if line.strip() and not line.startswith(("#", *NOT_HERE))]
    assert found, f"{page} has no command"
    return found


def shell(command: str, folder: Path) -> None:
    subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, check=True)


def test_tutorial(tmp_path: Path) -> None:
    for command in commands("docs/tutorial.md"):
        shell(command, tmp_path)
    assert (tmp_path / "map/report.html").exists()


def test_readme(tmp_path: Path) -> None:
    for command in commands("README.md"):
        # An optimised build would take longer than all other checks together.
        shell(command.replace("cargo run --release --", "plexmap"), tmp_path)
    assert (tmp_path / "plexmap-demo/report.html").exists()
