#!/usr/bin/env bash
# Installs the package into an empty folder and uses it as a newcomer would.
#   scripts/smoke-package.sh          from the packed tarball
#   scripts/smoke-package.sh SPEC     from anything that npm can install, such as a git URL
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

if [ $# -eq 0 ]; then
  (cd "$root" && npm pack --silent --pack-destination "$folder" >/dev/null)
  set -- "$folder"/chestlock-*.tgz
fi
cp "$root"/scripts/smoke/* "$folder"
cd "$folder"
npm init --yes >/dev/null
npm install --no-audit --no-fund --silent "$1"

timeout 60 npx chestlock play --robots 4 | grep 'Audit: clean'
timeout 60 npx chestlock play --robots 2 --report report.html >/dev/null
test -s report.html
timeout 60 npx chestlock lesson lost-update --fixed | grep 'No bug'
timeout 60 npx chestlock exercise once --copy mine >/dev/null
{ timeout 60 npx chestlock grade mine || true; } | grep '^failed' >/dev/null
timeout 60 npx chestlock bench locks --only uncontended --rounds 2 --duration-ms 5 | grep adaptive >/dev/null
timeout 60 npx chestlock bench primitives game explore --only guards/2,import,comlink,schedules --rounds 2 --duration-ms 1 >/dev/null
timeout 60 npx chestlock sweep --seeds 2 --summary-csv | grep -c greedy >/dev/null
timeout 60 npx chestlock trade node_modules/chestlock/examples/scripts/smithy.txt >/dev/null
echo quit | timeout 60 npx chestlock adventure >/dev/null
# These load packages that nothing above needs: for Windows-1252 and for quoted CSV.
printf 'create location town Troms\xf8\ncreate traveller \xc5se Troms\xf8\n\xc5se money\n' | timeout 60 npx chestlock trade | grep -x 100 >/dev/null
timeout 60 npx chestlock sweep --seeds 2 --out games.csv >/dev/null
sed 's/greedy/"&"/' games.csv >quoted.csv
timeout 60 npx chestlock sweep --merge quoted.csv | grep greedy >/dev/null
timeout 60 node game.mjs
timeout 60 node required.cjs

# The types, in a strict project that checks its libraries too.
mkdir -p node_modules/@types
ln -s "$root/node_modules/@types/node" node_modules/@types/node
"$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2023 --types node strategy.mts
node contents.mjs
node links.mjs
echo 'The installed package works.'
