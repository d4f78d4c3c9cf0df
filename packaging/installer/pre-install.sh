#!/bin/sh
# Runs once the new packages are unpacked and found whole, and before they are put in place.
set -eu
if [ -x "$PREFIX/bin/kindred-setup" ]; then
    echo "Replacing the Kindred that is there. Your projects, settings and cache stay."
    "$PREFIX/bin/kindred-setup" make-room
fi
