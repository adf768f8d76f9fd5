#!/usr/bin/env bash
# Builds one flavour of the WASM, with its bindings: "full" for speed, or "lean" for size.
# Run it through scripts/tools.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

flavour=$1
out=target/bindings/$flavour
[ "$flavour" = full ] && build=(--release) || build=(--profile lean)
[ "$flavour" = full ] && features=silent,full || features=silent

# Paths in panic messages would otherwise name the machine that built it.
cargo fetch --quiet --locked --target wasm32-unknown-unknown
CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$(printf -- '--remap-path-prefix=%s= ' "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/)
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS
wasm-pack --log-level error build "${build[@]}" --mode no-install --target web --no-pack --no-opt --out-dir "$out" -- \
  --locked --no-default-features --features "$features"

optimise() { wasm-opt --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int "$@" -o "$out/shardscope.wasm"; }
if [ "$flavour" = full ]; then
  # This inlines the 128-bit multiplication that XXH3 spends a third of its time calling.
  passes=(-O3 --flexible-inline-max-function-size=100)
else
  passes=(-Oz --gufa -Oz --converge --zero-filled-memory --low-memory-unused)
fi
# Sorting by name puts like functions side by side, and with inlining left to the compiler they stay alike: gzip gains 6%.
optimise -g "${passes[@]}" --one-caller-inline-max-function-size=20 --reorder-functions-by-name "$out/shardscope_bg.wasm"
optimise --strip-debug --strip-producers --strip-target-features "$out/shardscope.wasm"
