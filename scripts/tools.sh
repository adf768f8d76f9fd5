#!/usr/bin/env bash
# Installs whichever build tools are missing, then runs the given command with them on PATH.
# What it installs is kept in the user's cache, so that checkouts share it.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
cache=${SHARDSCOPE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/shardscope}
# The lock file of 0.15.2 names a crate that some mirrors lack.
pack=0.15.1
binaryen=132.0.0
# The command-line tool must be the very version of the locked crate.
bindgen=$(awk -F'"' '/^name = "wasm-bindgen"$/ { getline; print $2 }' "$root/Cargo.lock")

if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
  if ! command -v rustup >/dev/null; then
    echo "This Rust has no wasm32-unknown-unknown target. Add it, or install rustup, and run this again." >&2
    exit 1
  fi
  rustup target add wasm32-unknown-unknown >&2
fi

# It only runs other tools, so it needn't be optimised.
home=$cache/wasm-pack-$pack
[ -x "$home/bin/wasm-pack" ] || cargo install "wasm-pack@$pack" --debug --root "$home" >&2
PATH=$home/bin:$PATH

home=$cache/wasm-bindgen-$bindgen
[ -x "$home/bin/wasm-bindgen" ] || cargo install "wasm-bindgen-cli@$bindgen" --bin wasm-bindgen --root "$home" >&2
PATH=$home/bin:$PATH

home=$cache/binaryen-$binaryen
[ -x "$home/node_modules/.bin/wasm-opt" ] || npm install --silent --prefix "$home" "binaryen@$binaryen" >&2
PATH=$home/node_modules/.bin:$PATH:$cache/bin

exec "$@"
