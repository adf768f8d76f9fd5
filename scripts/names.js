// Prints the TypeScript types that list words of the core, so that each list is written only in Rust.
import { readFileSync } from 'node:fs';
import { initSync, names } from '../target/bindings/full/shardscope.js';

initSync({ module: readFileSync('target/bindings/full/shardscope.wasm') });
for (const [type, words] of Object.entries(JSON.parse(names()))) {
  console.log(`export type ${type} = ${words.map((word) => `'${word}'`).join(' | ')};`);
}
