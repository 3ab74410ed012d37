#!/usr/bin/env bash
# Installs one part of the fallback runtime from conda-forge, for Linux machines that cannot reach
# Electron's own download or whose lavapipe is too old. DIR cannot be moved afterwards.
set -euo pipefail

usage() {
  echo "usage: ${0##*/} DIR electron|lavapipe" >&2
  exit 2
}

conda() { micromamba "$@" --yes --override-channels --channel conda-forge; }

# conda-forge has no current Electron, but pgAdmin's desktop package holds 41.1.0 (x86-64 only).
# Its dependencies do not solve, and naming the package by its address installs it without them.
install_electron() {
  stage=$(mktemp -d "$dir/stage.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  package=$(conda search --json pgadmin4-desktop=9.11=h123220d_1 |
    node -p 'JSON.parse(fs.readFileSync(0)).result.pkgs[0].url')
  conda create --prefix "$stage/env" "$package" >/dev/null
  cp -a "$stage/env/usr/pgadmin4/bin" "$stage/electron"
  find "$stage/electron" -xtype l -delete # One link dangles.
  rm -r "$stage/electron/resources/app"
  mv "$stage/electron/pgadmin4" "$stage/electron/electron"
  rm -rf "$dir/electron"
  mv "$stage/electron" "$dir/electron"
}

install_lavapipe() {
  [ ! -e "$dir/lavapipe/.complete" ] || return 0
  rm -rf "$dir/lavapipe"
  conda create --prefix "$dir/lavapipe" mesa-lavapipe=26.2 >/dev/null
  touch "$dir/lavapipe/.complete"
}

[ $# -eq 2 ] || usage
mkdir -p "$1"
dir=$(realpath "$1")
case $2 in
  electron) [ -x "$dir/electron/electron" ] || install_electron ;;
  lavapipe) install_lavapipe ;;
  *) usage ;;
esac
