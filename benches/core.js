// The JavaScript API beside its peers, in one process. Every ratio is the peer's time over ours.
import slotOf from 'cluster-key-slot';
import ConsistentHash from 'consistent-hash';
import HashRing from 'hashring';
import { Simulation, init } from '../dist/shardscope.js';
import { SHAPES, inTurns, makeKeys, printTable, round, serverNames, time } from './kit.js';

const NEWCOMER = '10.9.9.9:11211';
const MOST_SCORES = 2e9;

function countWinners(hashes, seeds, counts) {
  for (let key = 0; key < hashes.length; key++) {
    const hash = hashes[key];
    let best = -0x80000000;
    let winner = 0;
    for (let server = 0; server < seeds.length; server++) {
      let score = hash ^ seeds[server];
      score = Math.imul(score ^ (score >>> 16), 0x85ebca6b);
      score = Math.imul(score ^ (score >>> 13), 0xc2b2ae35);
      score ^= score >>> 16;
      if (score > best) {
        best = score;
        winner = server;
      }
    }
    counts[winner]++;
  }
}

/** Each peer, set up for some servers, as a function that places every key and counts them by server. */
const PEERS = {
  'consistent-hash'(servers) {
    const ring = new ConsistentHash({ range: 100_000_007, weight: 160, distribution: 'random' });
    servers.forEach((_, index) => ring.add(index + 1));
    return (keys, counts = new Uint32Array(servers.length + 1)) => {
      for (let index = 0; index < keys.length; index++) counts[ring.get(keys[index])]++;
    };
  },
  'cluster-key-slot'(servers) {
    const table = Uint16Array.from({ length: 16384 }, (_, slot) => (slot * servers.length) >> 14);
    return (keys, counts = new Uint32Array(servers.length)) => {
      for (let index = 0; index < keys.length; index++) counts[table[slotOf(keys[index])]]++;
    };
  },
  hashring(servers) {
    const ring = new HashRing(servers);
    return (keys) => {
      for (let index = 0; index < keys.length; index++) ring.get(keys[index]);
    };
  },
  // Rendezvous as fast as JavaScript goes: keys hashed beforehand to 32 bits, and Murmur3's finaliser for a score.
  'typed-array loop'(servers, keys) {
    const fnv = (text) => [...Buffer.from(text)].reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5 | 0);
    const [hashes, seeds] = [Int32Array.from(keys, fnv), Int32Array.from(servers, fnv)];
    return () => countWinners(hashes, seeds, new Uint32Array(seeds.length));
  },
};

const CHANGES = ['add', 'remove'];
const LOOKUPS = ['owners(bytes)', 'owners(strings)', 'owner(key)'];
const SUBJECTS = [
  ['ring', { algorithm: 'ring', vnodes: 160 }, 'consistent-hash', [...CHANGES, ...LOOKUPS]],
  ['slots', { algorithm: 'slots' }, 'cluster-key-slot', [...CHANGES, ...LOOKUPS]],
  ['rendezvous', { algorithm: 'rendezvous' }, 'typed-array loop', CHANGES],
  ['go-redis', { system: 'go-redis' }, 'typed-array loop', CHANGES],
  ['libmemcached', { system: 'libmemcached' }, 'hashring', LOOKUPS],
];

function timeOurs(work, simulation, keys, last) {
  const [add, remove] = [() => simulation.apply({ add: last }), () => simulation.apply({ remove: last })];
  if (work === 'remove') return time(remove, add);
  if (work === 'add') {
    remove();
    return [time(add, remove), add()][0];
  }
  if (work !== 'owner(key)') return time(() => simulation.owners(work === 'owners(bytes)' ? keys.bytes : keys.strings));
  return time(() => {
    for (let index = 0; index < keys.strings.length; index++) simulation.owner(keys.strings[index]);
  });
}

/** For each subject and kind of work: our milliseconds and the peer's. */
function measure(keys, serverCount) {
  const servers = [...serverNames(serverCount - 1), NEWCOMER];
  const results = new Map();
  for (const [name, scenario, peer, works] of SUBJECTS.filter(([name]) => !process.env.ONLY || process.env.ONLY.includes(name))) {
    if (peer === 'typed-array loop' && keys.strings.length * serverCount > MOST_SCORES) continue;
    const place = PEERS[peer](servers, keys.strings);
    const simulation = new Simulation({ ...scenario, servers, keys: works === LOOKUPS ? 0 : keys.bytes });
    const [theirs, ...ours] = inTurns([() => time(() => place(keys.strings)), ...works.map((work) => () => timeOurs(work, simulation, keys, NEWCOMER))]);
    works.forEach((work, index) => results.set(`${name}: ${work}`, { peer, theirs, ours: ours[index] }));
    simulation.free();
  }
  return results;
}

function printGrid(title, columns) {
  const works = [...columns[0][1].keys()];
  const ratio = (result) => (result ? `${round(result.theirs / result.ours)}x` : 'past the limit');
  printTable(title, ['Work', ...columns.map(([name]) => name)], works.map((work) => [work, ...columns.map(([, results]) => ratio(results.get(work)))]));
}

await init();
const million = makeKeys('ids', 1e6);
const main = measure(million, 100);
printTable(
  '1,000,000 keys of 10 to 20 bytes, 100 servers',
  ['Work', 'Peer', 'Peer (ms)', 'Shardscope (ms)', 'Ratio'],
  [...main].map(([work, { peer, ours, theirs }]) => [work, peer, round(theirs), round(ours), `${round(theirs / ours)}x`]),
);
if (!process.env.QUICK) {
  printGrid('By key shape: 1,000,000 keys, 100 servers', Object.keys(SHAPES).map((shape) => [shape, shape === 'ids' ? main : measure(makeKeys(shape, 1e6), 100)]));
  const sizes = [['1k', 1e3], ['1M', 1e6], ['10M', 1e7]].flatMap(([label, count]) => {
    const keys = count === 1e6 ? million : makeKeys('ids', count);
    return [5, 100, 2000].map((servers) => [`${label}, ${servers}`, keys === million && servers === 100 ? main : measure(keys, servers)]);
  });
  printGrid('By size: keys, servers', sizes);
}
