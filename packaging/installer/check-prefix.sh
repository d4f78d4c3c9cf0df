# shellcheck shell=sh disable=SC2034
# Becomes part of the installer's header, just before it looks whether the folder exists.
if [ -x "$PREFIX/bin/kindred-setup" ] || [ -z "$(ls -A "$PREFIX" 2>/dev/null)" ]; then
    FORCE=1
else
    printf "ERROR: '%s' holds other files. Choose a new or empty folder.\n" "$PREFIX" >&2
    exit 1
fi
