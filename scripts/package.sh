#!/usr/bin/env bash
# Writes the npm tarball and an archive of the site to target/package/, from dist/ or the folder in SHARDSCOPE_DIST.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

dist=${SHARDSCOPE_DIST:-dist}
out=$PWD/target/package
version=$(node -p 'require("./package.json").version')

if [ ! -f "$dist/shardscope.js" ]; then
  echo "$dist holds no build. Run make build first." >&2
  exit 1
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf "$out"
mkdir -p "$out" "$stage/npm"

# Packed from a copy without the build scripts: the tarball has no sources to run them on.
cp -R "$dist" "$stage/npm/dist"
cp package.json README* LICENSE-* "$stage/npm"
(cd "$stage/npm" && npm pkg delete scripts devDependencies && npm pack --loglevel=error --pack-destination "$out" >/dev/null)

site=shardscope-site-$version
cp -R "$dist" "$stage/$site"
for licence in LICENSE-*; do cp "$licence" "$stage/$site"; done
tar -czf "$out/$site.tar.gz" -C "$stage" "$site"

ls -1 target/package/*
