#!/bin/sh
# Give this user the tickwell command, a menu entry and a systemd unit, which stays off:
#   install.sh [PROGRAM]     PROGRAM is the tickwell to start; by default the one in this folder
#   install.sh --remove
set -eu
here=$(dirname "$(realpath "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/tickwell
entry=$data/applications/tickwell.desktop
icon=$data/icons/hicolor/scalable/apps/tickwell.svg
unit=$data/systemd/user/tickwell.service

if [ "${1:-}" = --remove ]; then
  if [ -x "$link" ]; then "$link" autostart off; fi
  if [ -L "$link" ]; then rm "$link"; fi
  rm -f "$entry" "$icon" "$unit"
  echo "Removed. Your workflows and their history are kept."
  exit
fi

program=$(realpath -m "${1:-$here/tickwell}")
if [ ! -f "$program" ] || [ ! -x "$program" ]; then
  echo "$program is not a program; give the path of tickwell" >&2
  exit 2
fi
svg=$here/tickwell.svg
[ -e "$svg" ] || svg=$here/../../resources/icons/tickwell.svg  # In the repository.

mkdir -p "$(dirname "$link")"
[ "$(realpath -m "$link")" = "$program" ] || ln -sf "$program" "$link"
install -D -m 644 "$here/tickwell.desktop" "$entry"
install -D -m 644 "$svg" "$icon"
install -D -m 644 "$here/tickwell.service" "$unit"
echo "Tickwell is in your menu, and at $link. Leave $program where it is."
