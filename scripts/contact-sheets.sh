#!/usr/bin/env bash
# Draws recipes/sheets/CATEGORY.jpg, with three moments of each cue. Needs a display and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
feel=${FEEL:-cargo run -q -p feel-cli --}
font=$(fc-match -f '%{file}' sans)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p recipes/sheets

declare -A cells
while read -r name category description; do
    if [[ $description == *Held. || $name == boss_finisher ]]; then
        fps=4 seconds=1.25 frames='2 4 5'
    else
        fps=12 seconds=0.5 frames='1 3 6'
    fi
    $feel render "$name" --fps $fps --seconds $seconds -o "$work/$name"
    for frame in $frames; do cells[$category]+=" -label $name $work/$name/000$frame.png"; done
done < <($feel list)

for category in "${!cells[@]}"; do
    # shellcheck disable=SC2086 # The cells are separate arguments.
    montage -font "$font" -pointsize 12 ${cells[$category]} -tile 6x -geometry 240x160+1+1 \
        -quality 85 "recipes/sheets/$category.jpg"
done
