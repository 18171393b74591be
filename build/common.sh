# shellcheck shell=bash
# What the scripts here share. Source it from the project's root.

all=()

say() { printf '\n== %s\n' "$*"; }
die() {
  echo "$*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null; }

has go || die "Troupe needs Go to build. Install it, then run this again."
has npm || die "Troupe needs Node.js 20.19 or later to build. Install it, then run this again."

# choose NOUN NAME...: sets chosen to the names, which must be among all, or to all if there is none.
choose() {
  local name
  chosen=("${all[@]}")
  (($# == 1)) || chosen=("${@:2}")
  for name in "${chosen[@]}"; do
    [[ " ${all[*]} " == *" $name "* ]] || die "There is no $1 named $name here. The ${1}s: ${all[*]}"
  done
}
is_chosen() { [[ " ${chosen[*]} " == *" $1 "* ]]; }

missing=()

# need PACKAGE COMMAND...: the Debian package is missing if the command fails.
need() { "${@:2}" >/dev/null 2>&1 || missing+=("$1"); }

need_for_window() {
  need git has git
  [[ $OSTYPE == linux* ]] || return 0
  need ca-certificates test -d /etc/ssl/certs
  need build-essential has gcc
  need pkg-config has pkg-config
  need libgtk-3-dev pkg-config --exists gtk+-3.0
  need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
  need bubblewrap has bwrap
}

install_missing() {
  if ((${#missing[@]})); then
    has apt-get || die "Install these, or your system's packages for them, then run this again: ${missing[*]}"
    local as_root=(env)
    ((EUID == 0)) || as_root=(sudo)
    say "Installing with apt: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  fi
  # npm writes this file last, so an install that was cut short is done again.
  if [[ ! frontend/node_modules/.package-lock.json -nt frontend/package-lock.json ]]; then
    say "Installing the interface's npm packages into frontend/node_modules"
    npm --prefix frontend ci --no-audit --no-fund
  fi
}

build_interface() { env -u TROUPE_WEB npm --prefix frontend run --silent build -- --logLevel error; }
# The interface goes inside both programs, so build it first.
build_command() { CGO_ENABLED=0 go build -ldflags '-s -w' -o "$1" ./backend/cmd/troupe; }
build_window() { go tool wails build -s -skipbindings -m -nosyncgomod -v 0 "$@"; }

# Leaves the window and the troupe command in build/bin.
build_all() { build_interface && build_command build/bin/ && build_window; }
