#!/usr/bin/env bash
# Checks the build against other people's files, which are not ours to ship.
#   scripts/check-corpus.sh FOLDER     FOLDER holds worlds/ and trade/
set -euo pipefail
scripts=$(dirname "$0")

node "$scripts/check-corpus-worlds.js" "$1/worlds"
node "$scripts/check-corpus-adventure.js" "$1/worlds"
node "$scripts/check-corpus-trade.js" "$1/trade"
