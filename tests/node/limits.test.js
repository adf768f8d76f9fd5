// Each limit at its value and just past it, and products of limits, in a process whose WASM memory is capped.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

/** Only a hang takes this long. */
const PATIENCE = 300_000;
const PAGES_IN_A_MIB = 16;

const many = (count, item) => Array.from({ length: count }, (_, index) => item(index));

/** Runs `action`, a function of the API and `more`, and returns what it threw. Running out of memory is a trap. */
function attempt(action, more, mebibytes) {
  const script = `import * as api from '${new URL('../../dist/shardscope.js', import.meta.url)}';
    const many = ${many}, open = (scenario) => new api.Simulation(scenario);
    await api.init();
    try { (${action})({ ...api, open }, ${more}); } catch (error) { console.log(error.message); }`;
  const flags = [`--wasm-max-mem-pages=${mebibytes * PAGES_IN_A_MIB}`, '--input-type=module', '-e', script];
  const { status, stdout, stderr } = spawnSync(process.execPath, flags, { timeout: PATIENCE, encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

/** The words of the refusal, the MiB allowed at the limit and past it, and the action. */
const LIMITS = {
  keys: ['10,000,000', [512, 16], ({ open }, more) => open({ keys: 1e7 + more })],
  suffixes: ['10,000,000', [512, 16], ({ open }, more) => open({ keys: 1 + more, suffixes: 1e7 })],
  'bytes of keys': ['512 MiB', [640, 16], ({ open }, more) => open({ keys: { pattern: `%d${'x'.repeat(2 ** 16 - 4)}`, count: 8192 + more } })],
  servers: ['2,000', [16, 16], ({ open }, more) => open({ servers: 2000 + more })],
  'a name': ['255', [16, 16], ({ open }, more) => open({ servers: ['n'.repeat(255 + more)] })],
  'ring points': ['4,000,000', [384, 16], ({ open }, more) => open({ servers: 2000, vnodes: 2000 + more })],
  'rendezvous scores': ['2,000,000,000', [512, 16], ({ open }, more) => open({ system: 'go-redis', servers: 200 + more, keys: 1e7 })],
  'a key under rendezvous': ['4,000,000', [16, 16], ({ open }, more) => open({ algorithm: 'rendezvous', servers: 2000, keys: ['k'.repeat(2000 + more)] })],
  "Maglev's table": ['1,000,003', [32, 16], ({ open }, more) => open({ algorithm: 'maglev', tableSize: 1_000_003 + more })],
  replicas: ['limit of 5', [16, 16], ({ open }, more) => open({ algorithm: 'slots', replicas: 5 + more })],
  steps: ['1,000', [16, 16], ({ open }, more) => open({ steps: many(1000 + more, () => ({ rebalance: {} })) })],
  panels: ['2 to 4', [16, 16], ({ open }, more) => open({ view: 'compare', panels: many(4 + more, () => ({})) }).svg()],
  "a table's rows": ['100,000', [128, 64], ({ open }, more) => open({ view: 'shard-keys', model: { table: many(100_001 + more, (row) => [`r${row}`]) } }).svg()],
  "a table's columns": ['24', [16, 16], ({ open }, more) => open({ view: 'shard-keys', model: { table: many(9, (row) => many(24 + more, (it) => `${row}c${it}`)) } }).svg()],
  'ranges of data': ['20,000', [32, 32], ({ open }, more) => open({ system: 'mongodb', keys: 20_000 + more, traffic: { itemBytes: 2 ** 27 } })],
  'a dump': ['67,108,864', [256, 256], ({ readCluster }, more) => readCluster('a\n'.padEnd(2 ** 26 + more))],
};

for (const [name, [words, [atLimit, past], action]] of Object.entries(LIMITS)) {
  test(`the limit on ${name} holds in ${atLimit} MiB, and one more is refused in ${past}`, () => {
    assert.equal(attempt(action, 0, atLimit), '');
    assert.match(attempt(action, 1, past), new RegExp(words));
  });
}

test('the most keys, servers, points and steps together run in 1,280 MiB', () => {
  const together = ({ open }, slots) => {
    const steps = many(1000, (index) => (index % 2 ? { add: 'A' } : { remove: 'A' }));
    open({ algorithm: slots ? 'slots' : 'ring', keys: 1e7, servers: 2000, vnodes: 2000, steps }).moves({ limit: 1 });
  };
  for (const slots of [0, 1]) assert.equal(attempt(together, slots, 1280), '');
});

test('the cap is real', () => {
  assert.match(attempt(({ open }) => open({ keys: 1e7 }), 0, 16), /unreachable/);
});
