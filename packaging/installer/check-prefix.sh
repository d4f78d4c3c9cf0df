# shellcheck shell=sh disable=SC2034
# Becomes part of the installer's header, just before it looks whether the folder exists.
if [ -x "$PREFIX/bin/kindred-setup" ] || [ -z "$(ls -A "$PREFIX" 2>/dev/null)" ]; then
    FORCE=1
elif ls "$PREFIX"/conda-meta/*.json >/dev/null 2>&1; then
    printf "ERROR: '%s' is a conda environment. Choose a folder for Kindred alone.\n" "$PREFIX" >&2
    exit 1
fi
