#!/usr/bin/env bash
# Draws recipes/sheets/CATEGORY.jpg, with six moments of each cue. Needs a display and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
feel=${FEEL:-cargo run -q -p feel-cli --}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p recipes/sheets

for folder in recipes/cues/*/; do
    category=$(basename "$folder")
    $feel sheet "$category" -o "$work/sheet.png"
    convert "$work/sheet.png" -quality 80 "recipes/sheets/$category.jpg"
done
