#!/usr/bin/env bash
# Usage: check_wheel.sh PYTHON SOURCE, where SOURCE is a checkout, a wheel or a git URL.
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$python" -m pip install --quiet --no-deps --target "$scratch/site" "$2"
cd "$scratch"
unset SSL_BENCH_DATA
export PYTHONPATH=$scratch/site XDG_DATA_HOME=$scratch/data

"$python" -c "import ssl_bench; assert ssl_bench.__file__.startswith('$scratch')"
site/bin/ssl-bench reproduce table5 profile=smoke rows=shipped columns=nao,respeaker > /dev/null
site/bin/ssl-bench simulate nao --count 1 --output scenes
site/bin/ssl-bench localize scenes/00000.wav --array nao_benchmark2 --json | grep azimuth_deg
