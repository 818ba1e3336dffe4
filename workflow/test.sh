#!/usr/bin/env bash
# Runs the workflow on the demo data with Snakemake's local executor, and compares it with a single run.
# plexmap must be on the PATH. Snakemake is installed into a temporary folder if it is not.
set -euo pipefail
snakefile="$(cd "$(dirname "$0")" && pwd)/Snakefile"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if ! command -v snakemake >/dev/null; then
    python3 -m venv venv
    venv/bin/pip install --quiet 'snakemake~=9.27'
    PATH="$scratch/venv/bin:$PATH"
fi

study="demo data/simulated/config.toml"
workflow() {
    snakemake --snakefile "$snakefile" --executor local --cores 2 "$@" \
        --config study="$study" out="sharded map" shards=3 flags="--trees 30 --pairs more/**/*.tsv" >log 2>&1 || {
        cat log >&2
        return 1
    }
}
compare() {
    plexmap run "$study" --trees 30 --pairs "more/**/*.tsv" --out single 2>/dev/null
    for name in complexes.txt complexes.tsv pairs.tsv.gz metrics.json report.html; do
        cmp "single/$name" "sharded map/$name"
    done
    test -s single/complexes.txt
}

plexmap demo --no-run --proteins 1000 --out "demo data"
mkdir -p "more/day [1]"
printf 'SIM0001\tSIM0002\t0.9\n' >"more/day [1]/pairs.tsv"
workflow
compare

workflow --dry-run
grep -q 'Nothing to be done' log

# A file that only a flag names is an input too.
printf 'SIM0003\tSIM0004\t0.9\n' >>"more/day [1]/pairs.tsv"
workflow --dry-run
grep -q 'rule train' log

# A changed input is noticed, though the config names it only by a pattern.
table="demo data/simulated/sec_001.tsv"
head -n 200 "$table" >shorter && mv shorter "$table"
workflow
compare
echo "The workflow gives the bytes of a single run."
