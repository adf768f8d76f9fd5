// Writes dist/ from the WASM bindings and static/.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';

// The generated glue falls back to a file name that we never use, and that bundlers downstream would go looking for.
const withoutDefaultWasm = {
  name: 'without-default-wasm',
  setup(bundler) {
    bundler.onLoad({ filter: /bindings.*\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("new URL('shardscope_bg.wasm', import.meta.url)", 'undefined'),
    }));
  },
};

// Imported styles are text, which the bundler would otherwise leave as it is.
const minifiedStyles = {
  name: 'minified-styles',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: (await transform(readFileSync(path), { loader: 'css', minify: true })).code,
      loader: 'text',
    }));
  },
};

const shared = { bundle: true, minify: true, target: 'es2022', loader: { '.wasm': 'base64' }, plugins: [withoutDefaultWasm, minifiedStyles] };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: ['static/shardscope.ts'], format: 'esm', outfile: 'dist/shardscope.js' }),
  build({ ...shared, entryPoints: ['static/page.ts'], outfile: 'dist/page.js' }),
  build({
    ...shared,
    entryPoints: ['static/standalone.ts'],
    outfile: 'dist/shardscope.standalone.js',
    banner: { js: '(function shardscopeScript() {' },
    footer: { js: '})();' },
  }),
]);

execFileSync('node_modules/.bin/tsc', ['--emitDeclarationOnly', '--outDir', 'target/types'], { stdio: 'inherit' });

// The schema comes from the public types, so the two can't drift apart.
const schema = createGenerator({ path: 'static/types.ts', tsconfig: 'tsconfig.json', type: 'Scenario', skipTypeCheck: true }).createSchema('Scenario');
writeFileSync('dist/scenario.schema.json', `${JSON.stringify(schema, null, 2)}\n`);

const copies = {
  'index.html': 'index.html',
  'embed.html': 'static/embed.html',
  'page.css': 'static/styles/page.css',
  'icon.svg': 'static/icon.svg',
  lessons: 'static/lessons',
  labs: 'static/labs',
  'shardscope.wasm': 'target/bindings/full/shardscope.wasm',
  'shardscope.lean.wasm': 'target/bindings/lean/shardscope.wasm',
  'shardscope.d.ts': 'target/types/shardscope.d.ts',
  'simulation.d.ts': 'target/types/simulation.d.ts',
  'names.d.ts': 'target/bindings/names.d.ts',
  'types.d.ts': 'target/types/types.d.ts',
};
for (const [name, source] of Object.entries(copies)) cpSync(source, `dist/${name}`, { recursive: true });
