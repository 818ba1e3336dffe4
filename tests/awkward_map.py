"""Map simulated data whose names would be markup, formulas or dates to a careless writer.

Usage: python3 awkward_map.py DIR. The `plexmap` on PATH makes the map in DIR, and in DIR/genes one of
tables that carry gene names.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

PROTEINS = ["</script>", "=1+1", "SEPT2", "a\"b'c", "<i>&amp", "1E5"]
COMPLEX = '=2+2, "quoted" </script><img src=x onerror=alert(1)>'
TERM = "<b>bold</b> & </script> pathway"
SOURCE = "</svg><u>sec"
ALIAS = "OLDNAME1"


def make(folder: Path) -> None:
    subprocess.run(["plexmap", "demo", "--no-run", "--proteins", "1000", "--out", folder], check=True)
    inputs = folder / "simulated"
    known = [line.split("\t") for line in (inputs / "reference.gmt").read_text().splitlines()]
    # The members of a large complex are sure to be in the map.
    title, _, *members = max(known, key=len)
    shutil.copy(inputs / "reference.gmt", folder)
    names = dict(zip(members, PROTEINS, strict=False))
    for path in filter(Path.is_file, inputs.iterdir()):
        text = re.sub(r"SIM\d+", lambda found: names.get(found[0], found[0]), path.read_text())
        if path.name.startswith("sec_"):
            with_genes = re.sub(r"^SIM(\d+)", r"SIM\1\tGene\1", path.read_text(), flags=re.MULTILINE)
            (folder / path.name).write_text(with_genes.replace("protein", "protein\tGene names", 1))
        text = text.replace(f"{title}\t", f"{COMPLEX}\t").replace("simulated pathway", TERM)
        path.write_text(text.replace('name = "sec"', f'name = "{SOURCE}"'))

    symbols = [names.get(name, name) for name in (f"SIM{number:04}" for number in range(1, 1001))]
    rows = [f"HGNC:{at}\t{name}\t{ALIAS * (name == 'SEPT2')}\t\n" for at, name in enumerate(symbols, 1)]
    (inputs / "ids.tsv").write_text("hgnc_id\tsymbol\talias_symbol\tprev_symbol\n" + "".join(rows))
    command = ["plexmap", "run", inputs / "config.toml", "--ids", inputs / "ids.tsv", "--out", folder]
    subprocess.run([str(word) for word in command], check=True)
    tables = sorted(folder.glob("sec_*"))
    command = ["plexmap", "run", "--cfms", *tables, "--reference", folder / "reference.gmt", "--trees", "20"]
    subprocess.run([str(word) for word in [*command, "--out", folder / "genes"]], check=True)
    facts = {"proteins": PROTEINS, "complex": COMPLEX, "term": TERM, "source": SOURCE, "alias": ALIAS}
    (folder / "awkward.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
