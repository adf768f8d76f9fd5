// The JavaScript API, in Node.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import slotOf from 'cluster-key-slot';
import HashRing from 'hashring';
import { Simulation, init, readCluster, readKeys } from '../../dist/shardscope.js';

await init();

const json = (path) => JSON.parse(readFileSync(path, 'utf8'));
const inFolder = (folder) => readdirSync(folder).map((name) => [name, `${folder}/${name}`]);
const bytes = (text) => new TextEncoder().encode(text);
const KEYS = Array.from({ length: 5000 }, (_, index) => ['k', '{tag}', 'a{', '東京', '💀', ' '][index % 6].repeat(index % 23) + index);

test('WASM gives the very Reports that the native build gives', () => {
  for (const [name, path] of inFolder('tests/saved')) {
    const { file, report } = json(path);
    const simulation = new Simulation(file);
    assert.deepEqual(simulation.report, report, name);
    assert.deepEqual(simulation.scenario, file, name);
  }
});

test('one key, a list and bytes all get the owners that other programs give', () => {
  const servers = ['10.0.0.1:11211', '10.0.0.2:11211', '10.0.0.3:11211', '10.0.0.4:11211'];
  const ring = new HashRing(servers);
  for (const [scenario, expected] of [
    [{ algorithm: 'slots' }, (key) => slotOf(key) >> 12],
    [{ system: 'node-hashring' }, (key) => servers.indexOf(ring.get(key))],
    [{ algorithm: 'modulo', hash: 'md5' }, (key) => Number(createHash('md5').update(key).digest().readBigUInt64BE() % 4n)],
  ]) {
    const simulation = new Simulation({ ...scenario, servers });
    const owners = Uint16Array.from(KEYS, expected);
    assert.deepEqual(Uint16Array.from(KEYS, (key) => servers.indexOf(simulation.owner(key))), owners);
    for (const keys of [KEYS, bytes(KEYS.join('\n')), bytes(`${KEYS.join('\r\n')}\r\n`)]) assert.deepEqual(simulation.owners(keys), owners);
  }
});

test('a list of keys may hold anything', () => {
  const simulation = new Simulation({ servers: 50 });
  const names = simulation.report.servers.map((server) => server.name);
  const keys = ['', 'a\nb', 'a\r', '\ufeff', '\0', 'é', '\ud83d', '\udc80', 'x'.repeat(200_000), 'Ā', 'abcĀefgh', 'abcdé', '東京💀', ''];
  for (const list of [keys, keys.filter((key) => !key.includes('\n'))]) {
    assert.deepEqual([...simulation.owners(list)].map((owner) => names[owner]), list.map((key) => simulation.copies(key)[0]));
  }
  assert.deepEqual(keys.map((key) => simulation.owner(key)), keys.map((key) => simulation.copies(key)[0]));
});

test('a long list may change between ASCII and other text at any point', () => {
  const simulation = new Simulation({ algorithm: 'slots', servers: 4 });
  const keys = Array.from({ length: 20_000 }, (_, index) => (index % 5000 === 2500 ? `鍵${index}` : index % 7000 === 0 ? `a\n${index}` : `key:${index}`));
  assert.deepEqual(simulation.owners(keys), Uint16Array.from(keys, (key) => slotOf(key) >> 12));
});

test('a long list with half of a surrogate pair is refused for that', () => {
  const keys = Array.from({ length: 5000 }, (_, index) => (index === 3000 ? '😀'.slice(0, 1) : `key:${index}`));
  assert.throws(() => new Simulation({ keys }), /one of the keys is not valid Unicode/);
});

test('owner keeps working after WASM memory has grown', () => {
  const simulation = new Simulation({ algorithm: 'slots', servers: 3 });
  assert.equal(simulation.owner('foo'), 'C');
  new Simulation({ keys: 2_000_000 }).free();
  assert.deepEqual([simulation.owner('bar'), ...simulation.owners(['foo'])], ['A', 2]);
});

test('a step gives its Report and its moves, as plain copies', () => {
  const simulation = new Simulation({ keys: Buffer.from('a\n\nb\na\n'), steps: [{ set: { keys: bytes(KEYS.join('\n')) } }] });
  const report = simulation.apply({ add: 'E' });
  const moves = simulation.moves();
  assert.deepEqual([report.keys, report.moved, report.ideal], [5000, report.servers[4].keys, 0.2]);
  assert.deepEqual(moves.map((move) => move.key), KEYS.filter((key) => simulation.owner(key) === 'E'));
  assert.deepEqual(simulation.moves({ offset: 3, limit: 2 }), moves.slice(3, 5));
  report.servers.length = 0;
  assert.equal(simulation.report.servers.length, 5);
  assert.deepEqual(simulation.scenario.keys, ['a', 'b']);
});

test('a long list keeps its sizes and requests, and a repeat merges with its first', () => {
  const list = [...KEYS, KEYS[1]];
  const keys = { requests: list.map(() => 2), list, bytes: list.map((_, index) => index) };
  assert.deepEqual(new Simulation({ keys }).scenario.keys, {
    list: KEYS,
    bytes: KEYS.map((_, index) => (index === 1 ? 5000 : index)),
    requests: KEYS.map((_, index) => (index === 1 ? 4 : 2)),
  });
  for (const [fault, words] of [
    [{ bytes: [1] }, /bytes has 1 numbers, and the list has 5001 keys/],
    [{ bytes: keys.bytes.with(4000, NaN) }, /bytes must be a finite number of at least 0, not "NaN"/],
    [{ requests: keys.requests.with(4000, -1) }, /requests must be a finite number of at least 0, not -1/],
    [{ sizes: keys.bytes }, /keys has no field "sizes"/],
    [{ bytes: 7 }, /bytes must be a list/],
  ]) {
    assert.throws(() => new Simulation({ steps: [{ set: { keys: { ...keys, ...fault } } }] }), new RegExp(`step 1: ${words.source}`));
  }
});

test('with no servers there are no owners', () => {
  const simulation = new Simulation({ servers: 1, keys: ['a'], steps: [{ remove: 'A' }] });
  assert.deepEqual([simulation.owner('a'), [...simulation.owners(['a'])], simulation.copies('a')], [null, [65535], []]);
  assert.deepEqual(simulation.moves(), [{ key: 'a', from: 'A', to: null }]);
});

test('bad input throws an Error that names the cause, and changes nothing', () => {
  const simulation = new Simulation();
  const before = simulation.report;
  for (const [misuse, words] of [
    [() => new Simulation({ algorithm: 'rng' }), /modulo, ring.*not "rng"/],
    [() => new Simulation({ keys: Uint8Array.of(97, 10, 255) }), /line 2/],
    [() => simulation.apply({ add: { name: 'E', weight: NaN } }), /weight must be a finite number of at least 0, not "NaN"/],
    [() => simulation.apply({ remove: 'Q' }), /no server is named "Q"/],
    [() => simulation.apply(), /must be an object/],
    [() => new Simulation({ steps: [{ add: 'E' }, { set: { keys: [...KEYS, 7] } }] }), /step 2: each of the keys must be text, not 7/],
    [() => simulation.owner(7), /must be text/],
    [() => simulation.owners(['a', null]), /must be text, not null/],
    [() => simulation.moves({ limit: -1 }), /limit/],
    [() => simulation.request('A', ['GET', 'foo']), /slots/],
    [() => simulation.svg({ theme: 'blue' }), /light or dark/],
  ]) {
    assert.throws(misuse, (error) => error.constructor === Error && words.test(error.message));
  }
  assert.deepEqual(simulation.report, before);
  simulation.free();
  assert.throws(() => simulation.owner('a'), /freed/);
});

test('requests and SVG work with no DOM', () => {
  const simulation = new Simulation({ system: 'valkey', servers: 3, steps: [{ add: '<b>' }], view: 'charts' });
  assert.equal(simulation.request('A', ['GET', 'foo']), 'MOVED 12182 <b>');
  const svg = simulation.svg({ width: 900, theme: 'dark' });
  assert.match(svg, /^<svg [^>]*width="900".*&lt;b&gt; joined.*Sampling floor/s);
  assert.match(new Simulation({ steps: [{ add: 'E' }] }).svg({ animated: true }), /@keyframes f0/);
});

test('every sample file reads', () => {
  for (const [name, path] of inFolder('tests/samples/keys')) {
    assert.deepEqual(readKeys(readFileSync(path), name.endsWith('.csv') ? { column: 'KEY' } : {}), ['user:1', '{cart}:東京', 'a,b', '007'], name);
  }
  for (const [name, path] of inFolder('tests/samples/clusters')) {
    assert.equal(new Simulation(readCluster(readFileSync(path, 'utf8')).scenario).report.servers.length, 2, name);
  }
});

test('the published schema takes every scenario that we ship or have saved, and refuses a wrong one', () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(json('dist/scenario.schema.json'));
  for (const [name, path] of ['static/lessons', 'static/labs', 'tests/saved'].flatMap(inFolder)) {
    assert.ok(isValid(json(path).file ?? json(path)), `${name}: ${JSON.stringify(isValid.errors)}`);
  }
  for (const wrong of [{ algorithm: 'rng' }, { vnode: 3 }, { steps: [{ remove: 1 }] }, { keys: -1 }]) assert.equal(isValid(wrong), false);
});

test('the schema names just the fields and values that the engine takes', () => {
  const { definitions } = json('dist/scenario.schema.json');
  const offered = (scenario) => {
    try {
      return new Simulation(scenario);
    } catch (error) {
      return /(?:it takes|must be) (.*?)(?:, not .*)?$/.exec(error.message)[1].split(/, | and | or /).toSorted();
    }
  };
  const unknown = { '?': 1 };
  for (const [type, scenario] of Object.entries({ Scenario: unknown, Step: { steps: [unknown] }, Model: { model: unknown }, Traffic: { traffic: unknown } })) {
    assert.deepEqual(Object.keys(definitions[type].properties).toSorted(), offered(scenario), type);
  }
  for (const type of ['Algorithm', 'Hash', 'System', 'View']) assert.deepEqual(definitions[type].enum.toSorted(), offered({ [type.toLowerCase()]: '?' }), type);
});

test('a long text gives the owners of its lines, wherever it is cut into stretches', () => {
  const simulation = new Simulation({ servers: 9 });
  const keys = Array.from({ length: 60_000 }, (_, index) => (index % 7 === 3 ? '' : `${index ? '\ufeff' : ''}key:${index}`));
  for (const text of [keys.join('\n'), `\ufeff${keys.join('\r\n')}\r\n`]) assert.deepEqual(simulation.owners(bytes(text)), simulation.owners(keys));
  assert.equal(simulation.owners(bytes('')).length, 0);
});

test("a Buffer's bytes are handed over as they are, never as JSON", () => {
  const keys = Object.assign(Buffer.from('a\nb\n'), { toJSON: () => assert.fail('it was turned into JSON') });
  assert.equal(new Simulation({ keys }).report.keys, 2);
  assert.equal(new Simulation().apply({ set: { keys } }).keys, 2);
});
