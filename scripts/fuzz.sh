#!/usr/bin/env bash
# Fuzzes each parser for SECONDS_EACH seconds, starting from the project's own samples. Run it through scripts/tools.sh.
# An input that fails lands in tests/fuzz/findings, where the tests replay it from then on.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v cargo-fuzz >/dev/null ||
  cargo install cargo-fuzz --root "${SHARDSCOPE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/shardscope}"

corpus=target/fuzz/corpus
mkdir -p tests/fuzz/findings $corpus/{scenario,long,link,attributes,slots,cluster,keys}
cp static/lessons/* $corpus/scenario
cp static/labs/* $corpus/scenario
cp tests/vectors/cluster-dumps/*.{txt,conf} tests/vectors/cluster-dumps/*.s*.json tests/samples/clusters/* $corpus/cluster
cp tests/samples/keys/* $corpus/keys
cp tests/samples/scenarios/* $corpus/long
echo 0-99,200 >$corpus/slots/ranges
node -e '
  for (const name of fs.readdirSync("tests/saved")) {
    const { file, link } = JSON.parse(fs.readFileSync(`tests/saved/${name}`));
    const seeds = { scenario: JSON.stringify(file), link, attributes: link.split("&").map(decodeURIComponent).join("\n") };
    for (const [parser, seed] of Object.entries(seeds)) fs.writeFileSync(`${process.argv[1]}/${parser}/${name}`, seed);
  }' $corpus

# The words that the parsers look for, which random edits would seldom hit on.
grep -rhoE '"[A-Za-z][A-Za-z_:-]{1,24}"' src/import src/simulation src/models src/placement | sort -u |
  sed -E 'p; s/"(.*)"/"\\"\1\\""/' >target/fuzz/words

# The project has no unsafe code, so it needs no sanitizer, and so no nightly compiler.
for parser in ${@:-$(ls $corpus)}; do
  PARSER=$parser cargo fuzz run --fuzz-dir tests/fuzz --target-dir target/fuzz --sanitizer none parsers "$corpus/$parser" -- \
    -max_total_time="${SECONDS_EACH:-60}" -dict=target/fuzz/words -timeout=10 -rss_limit_mb=3000 -max_len=4096 -artifact_prefix="tests/fuzz/findings/$parser-"
done
