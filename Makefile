# Every target installs what it needs. scripts/tools.sh provides the Rust and WASM tools.
TOOLS := scripts/tools.sh
RUST := Cargo.toml Cargo.lock .cargo/config.toml scripts/wasm.sh $(shell find src static/styles static/lessons static/labs -type f)
MODULES := node_modules/.package-lock.json
BINDINGS := target/bindings/full/shardscope.wasm target/bindings/lean/shardscope.wasm target/bindings/names.d.ts
# Listed, since rustfmt can't follow the modules that the list of algorithms declares.
SOURCES := $(shell find src benches tests/core -name "*.rs") $(wildcard tests/fuzz/*.rs)

.PHONY: build serve test lint format bench fuzz pictures package interop clean
.DELETE_ON_ERROR:

build: dist/shardscope.js

serve: build
	node scripts/serve.js

test: build
	$(TOOLS) cargo test --locked
	scripts/chromium.sh node --test --test-concurrency=2 tests/node/*.test.js tests/browser/*.test.js

lint: $(BINDINGS) $(MODULES)
	@$(TOOLS) rustfmt --check $(SOURCES)
	$(TOOLS) cargo clippy --locked --all-targets -- -D warnings
	$(TOOLS) cargo clippy --locked --target wasm32-unknown-unknown -- -D warnings
	$(TOOLS) cargo clippy --locked --target wasm32-unknown-unknown --no-default-features -- -D warnings
	node_modules/.bin/oxlint --deny-warnings
	node_modules/.bin/tsc --noEmit

format:
	@$(TOOLS) rustfmt $(SOURCES)

package: build
	scripts/package.sh

interop: package
	$(TOOLS) scripts/chromium.sh scripts/interop.sh

bench: build
	node --max-old-space-size=12000 benches/core.js
	node benches/memory.js
	scripts/chromium.sh node benches/page.js
	$(TOOLS) cargo bench --locked --bench lookups

fuzz:
	$(TOOLS) scripts/fuzz.sh

pictures: build
	node scripts/pictures.js

clean:
	rm -rf dist target node_modules

dist/shardscope.js: $(BINDINGS) $(MODULES) index.html scripts/bundle.js $(shell find static -type f)
	node scripts/bundle.js

target/bindings/%/shardscope.wasm: $(RUST)
	$(TOOLS) scripts/wasm.sh $*

target/bindings/names.d.ts: target/bindings/full/shardscope.wasm scripts/names.js
	node scripts/names.js >$@

$(MODULES): package-lock.json
	npm ci --ignore-scripts --include=dev --no-audit --no-fund
	touch $@
