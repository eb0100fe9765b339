#!/usr/bin/env bash
# Install into a clean environment outside the checkout, and run every ruleset's demo: try_install.sh wheel|git PYTHON
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TMPDIR=$scratch

"$2" -m venv env
pip=(env/bin/pip --quiet --disable-pip-version-check)
if [ "$1" = wheel ]; then
  "${pip[@]}" wheel --no-deps --wheel-dir dist "$root"
  "${pip[@]}" install --constraint "$root/requirements.txt" dist/pbem-*.whl
else
  "${pip[@]}" install "git+file://$root"
fi
for ruleset in $(env/bin/python -c 'from pbem.rulesets import ruleset_names; print(*ruleset_names())'); do
  env/bin/pbem demo --ruleset "$ruleset" >"$ruleset.log" || { cat "$ruleset.log" pbem-demo-*/daemon.log; exit 1; }
  grep -q 'is in the archive' "$ruleset.log"
  echo "The $ruleset demo ran from the $1, on $(env/bin/python --version)."
done
