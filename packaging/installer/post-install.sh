#!/bin/sh
# Runs when the packages are in place.
set -eu
setup=$PREFIX/bin/kindred-setup
chmod +x "$setup"

# The unpacked packages are about to be deleted, and only they have the libraries' licences.
for licences in "$PREFIX"/pkgs/*/info/licenses; do
    package=$PREFIX/share/doc/kindred/third-party/$(basename "${licences%/info/licenses}")
    mkdir -p "$package"
    cp -R "$licences/." "$package"
done

answer=no
if "$setup" has-menu; then
    answer=yes
elif [ "$INSTALLER_UNATTENDED" = 0 ]; then
    printf 'Add Kindred to the menu, open .kindred files with it, and add the command kindred? [yes] '
    read -r answer || answer=no
fi
case $answer in
"" | [yY]*) "$setup" add-menu ;;
*) echo "To add the menu entry, run: $setup add-menu" ;;
esac
echo "To start Kindred, run: $PREFIX/bin/kindred"
echo "To remove it, run: $setup uninstall"
