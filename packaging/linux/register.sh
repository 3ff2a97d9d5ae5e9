#!/bin/sh
# Puts lrviz in this user's menu, and makes it open .lrviz and .lrlesson files.
# Usage: register.sh [PATH TO lrviz-window]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

program=${1:-$here/../lrviz-window}
[ $# -gt 0 ] || [ -x "$program" ] || program=$(command -v lrviz-window || true)
if [ ! -x "$program" ]; then
    echo "register.sh: give the path of lrviz-window." >&2
    exit 1
fi
program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
icon=$here/icon.svg
[ -f "$icon" ] || icon=$here/../../assets/icon.svg

install -D -m 644 "$icon" "$data/icons/hicolor/scalable/apps/lrviz.svg"
install -D -m 644 "$here/lrviz.xml" "$data/mime/packages/lrviz.xml"
mkdir -p "$data/applications"
{
    grep -v '^Exec=' "$here/lrviz.desktop"
    printf 'Exec="%s" %%f\n' "$(printf %s "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')"
} > "$data/applications/lrviz.desktop"

echo "lrviz is in the menu."
if ! { update-mime-database "$data/mime" && update-desktop-database "$data/applications"; }; then
    echo "For double clicks, install shared-mime-info and desktop-file-utils, and run this again." >&2
    exit 1
fi
