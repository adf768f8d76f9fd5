// The course: its form, and whether what it says is still true of the simulation.
// A new lesson needs one entry in COURSE.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { afterEach, describe, test } from 'node:test';
import { init, Simulation } from '../../dist/shardscope.js';

await init();

const FOLDER = new URL('../../static/lessons/', import.meta.url);
const NAMES = readdirSync(FOLDER).map((file) => file.replace(/\.json$/, ''));
const read = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, FOLDER), 'utf8'));

const opened = [];
afterEach(() => opened.splice(0).forEach((simulation) => simulation.free()));

function simulate(scenario) {
  opened.push(new Simulation(scenario));
  return opened.at(-1);
}

/** The state once `steps` have happened. As in a caption, its movement is that of the latest change. */
function stateOf(lesson, steps) {
  const algorithm = steps.findLast((step) => step.show?.algorithm)?.show.algorithm ?? lesson.algorithm;
  const changes = steps.filter((step) => Object.keys(step).some((field) => !['show', 'caption', 'ask', 'task'].includes(field)));
  const view = steps.findLast((step) => step.show?.view)?.show.view ?? lesson.view;
  const scenario = { ...lesson, algorithm, view, steps: changes };
  const simulation = simulate(scenario);
  const { report } = simulation;
  const server = (name) => report.servers.find((it) => it.name === name);
  const ends = (end) => [...new Set(simulation.moves().map((move) => move[end]))].toSorted().join('');
  const look = Object.assign({ trace: lesson.trace, panels: lesson.panels }, ...steps.map((step) => step.show));
  const hashName = changes.findLast((step) => step.set?.hash)?.set.hash ?? lesson.hash;
  /** A placeholder, as a caption would fill it in. */
  const says = (name) => {
    const caption = `«{${name}}»`;
    const captioned = changes.length ? { steps: changes.with(-1, { ...changes.at(-1), caption }) } : { caption };
    return /«(.*)»/.exec(simulate({ ...scenario, ...captioned }).svg({ width: 1600 }))[1];
  };
  return {
    report,
    says,
    /** The same as a number, in bytes if it is a size. */
    figure(name) {
      const [number, unit] = says(name).replaceAll(',', '').split(' ');
      return parseFloat(number) * 1024 ** ['B', 'KiB', 'MiB', 'GiB'].indexOf(unit ?? 'B');
    },
    svg: () => simulation.svg({ width: 1600 }),
    get: (node, key) => simulation.request(node, ['GET', key]),
    traffic: (name) => server(name).traffic,
    trace: look.trace,
    imbalance: report.imbalance,
    moved: (100 * report.moved) / report.keys,
    ideal: 100 * report.ideal,
    held: (name) => (100 * server(name).keys) / report.keys,
    share: (name) => 100 * server(name).share,
    owner: (key) => simulation.owner(key),
    moves: () => simulation.moves(),
    /** The names of the servers that lost keys, and of those that gained some, run together. */
    givers: () => ends('from'),
    takers: () => ends('to'),
    /** The hash of a key, as the bits view prints it. */
    hash: (key) => BigInt(/>(0x[\da-f]+)</.exec(simulate({ view: 'bits', hash: hashName, trace: key, keys: 0 }).svg())[1]),
    before: () => stateOf(scenario, changes.slice(0, -1)),
    after: (...more) => stateOf(scenario, [...changes, ...more]),
    under: (fields) => stateOf({ ...scenario, ...fields }, changes),
    panels: () => look.panels.map((panel) => stateOf({ ...scenario, ...panel }, changes)),
  };
}

const same = assert.deepEqual;
const under = (value, bound) => assert.ok(value < bound, `${value} is not under ${bound}`);
const over = (value, bound) => assert.ok(value > bound, `${value} is not over ${bound}`);
const near = (value, target, slack) => assert.ok(Math.abs(value - target) <= slack, `${value} is not within ${slack} of ${target}`);
const answerOf = (step) => step.ask.choices[step.ask.answer];
const users = (count) => Array.from({ length: count }, (_, index) => `user:${index}`);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** The bits that differ when each of many keys has its last character changed. */
const flips = (state) => users(40).map((key) => state.hash(`${key}:A`) ^ state.hash(`${key}:B`));
const flipped = (state, bits) => mean(flips(state).map((flip) => (100 * flip.toString(2).replaceAll('0', '').length) / bits));

/** A key's slot, found by halving the range that one of two servers owns. */
function slot(key) {
  let [low, high] = [0, 16383];
  while (low < high) {
    const middle = (low + high) >> 1;
    const servers = [{ name: 'low', slots: `0-${middle}` }, { name: 'high', slots: `${middle + 1}-16383` }];
    if (simulate({ algorithm: 'slots', servers, keys: 0 }).owner(key) === 'low') high = middle;
    else low = middle + 1;
  }
  return low;
}

/** What a task can measure. */
function measure(state, text) {
  const [name, subject] = text.split(/:(.*)/);
  if (!(name in state)) return state.figure(text);
  return subject ? state[name](subject) : state[name];
}

/**
 * For each lesson: `claims` maps words quoted from a caption to a check of the state that the caption is shown with,
 * and `solutions` has, for each task in order, steps that achieve it.
 */
const COURSE = {
  hash: {
    claims: {
      'flips about half the bits': (now) => near(flipped(now, 64), 50, 3),
      'Back to user:42': (now) => same(now.trace, 'user:42'),
      'spread evenly': (now) => under(now.imbalance, 1.03),
      'spreads them no better': (now) => near(now.imbalance - now.before().imbalance, 0.01, 0.01),
      'the switch sent': (now) => over(now.moved, 70),
    },
  },
  modulo: {
    claims: {
      'Every remainder is equally likely': (now) => [...'ABC'].forEach((name) => near(now.share(name), 100 / 3, 1e-6)),
      'changes most remainders': (now) => near(now.moved, 75, 3),
      'neither is the new server': (now) => same([now.before().owner('user:0'), now.owner('user:0')], ['A', 'C']),
      'takes the same change far better': (now) => {
        const [modulo, ring] = now.panels();
        same(modulo.moved, now.moved);
        under(ring.moved, modulo.moved / 2);
      },
      'Would a bigger cluster suffer less': (now) => over(now.after({ add: 'E' }).moved, now.moved),
      'Doubling moves about half, as any even split must': (now) => {
        same([now.report.servers.length, now.ideal], [2 * now.before().report.servers.length, 50]);
        near(now.moved, 50, 3);
      },
    },
    solutions: [[{ add: 'E' }, { add: 'F' }, { add: 'G' }, { add: 'H' }]],
  },
  ring: {
    claims: {
      "landed in {server:B}'s arc": (now) => same([now.givers(), now.takers()], ['B', 'E']),
      'user:7 included': (now) => same([now.before().owner('user:7'), now.owner('user:7')], ['B', 'E']),
      'which is about to be switched off': (now) => same(now.owner('user:42'), 'A'),
      '{server:C} inherits every one': (now) => same([now.givers(), now.takers(), now.owner('user:42')], ['A', 'C', 'C']),
      'nobody spaced the servers out': (now) => over(now.share('C'), 3 * now.share('D')),
    },
    solutions: [[{ remove: 'B' }]],
  },
  'virtual-nodes': {
    claims: {
      'whatever arc luck deals them': (now) => over(now.share('B'), 5 * now.share('C')),
      'the fullest server is down to': (now) => under(now.imbalance, now.before().imbalance - 0.5),
      'Each change moves many keys': (now) => [16, 64, 1000].forEach((vnodes) => over(now.after({ set: { vnodes } }).moved, 20)),
      // The next question's "about the same" is a band around this figure.
      'as in the classic Memcached ring': (now) => near(now.imbalance, 1.07, 0.01),
      'the balance is worse': (now) => {
        const largest = (state) => Math.max(...[...'ABCD'].map(state.share));
        over(now.imbalance, 1.08);
        over(largest(now), largest(now.before()));
      },
      'four times as many halve the typical error': () => {
        const shares = (vnodes) => simulate({ servers: 1000, vnodes, keys: 0 }).report.servers.map((it) => it.share);
        const error = (vnodes) => Math.sqrt(mean(shares(vnodes).map((share) => (1000 * share - 1) ** 2)));
        near(error(64) / error(256), 2, 0.2);
      },
      'everyone gives a little': (now) => same(now.givers(), 'ABCD'),
      'no key moves between the old servers': (now) => same(now.takers(), 'E'),
      'two servers out of six, so it gets about a third': (now) => {
        same(now.report.servers.length, 5);
        near(now.share('A'), 100 / 3, 3);
      },
      'Every key that moved went to it': (now) => same(now.takers(), 'A'),
    },
    solutions: [[{ set: { vnodes: 500 } }]],
  },
  rendezvous: {
    claims: {
      'the same chance in every row': (now) => under(now.imbalance, 1.03),
      'meet at the same server': (now) => same(users(200).map(now.under({ servers: [...'DCBA'] }).owner), users(200).map(now.owner)),
      'disagree only where {server:E} wins': (now) => same(now.takers(), 'E'),
      'about one row in five': (now) => near(now.moved, 20, 1),
      'as it does for user:1': (now) => same(now.owner('user:1'), 'E'),
      'Now read the row of user:2': (now) => same(now.owner('user:2'), 'B'),
      'The runner-up steps in': (now) => {
        const ranked = simulate({ algorithm: 'rendezvous', servers: 5, replicas: 1, keys: 0 });
        same(now.moves().map((move) => [move.from, move.to]), now.moves().map((move) => ranked.copies(move.key)));
      },
      'survivors share what {server:B} held, and nothing else moves': (now) => same([now.givers(), now.takers()], ['B', 'ACDE']),
    },
  },
  'choosing-a-hash': {
    claims: {
      'holds about a third': (now) => [...'ABC'].forEach((name) => near(now.held(name), 100 / 3, 1)),
      '{server:A} gets half the keys': (now) => near(now.held('A'), 50, 1),
      'the weights are all but identical': (now) =>
        users(40).forEach((key) => near(Number(now.hash(`${key}:A`) - now.hash(`${key}:C`)) / 2 ** 64, 0, 1e-6)),
      'hardly ever the leading ones': (now) => {
        under(flipped(now, 64), 25);
        under(flips(now).filter((flip) => flip >> 48n).length, 3);
      },
      'all along the row': (now) => near(flipped(now, 32), 50, 10),
      'still gets half the keys': (now) => near(now.held('A'), 50, 1),
      'the very same orange pattern': (now) => {
        const pattern = (key) => [2, 3, 4, 5, 6].map((last) => now.hash(key) ^ now.hash(key.slice(0, -1) + last));
        same(pattern(now.trace), pattern('user:1'));
      },
      'flips the same bits every time': (now) => same(new Set(flips(now)).size, 1),
      '{server:C} takes these first rows': (now) => same(users(9).map(now.owner).join(''), 'CCCCCCCCC'),
      'A ring is no refuge': (now) => over(now.share('B'), 10 * now.share('A')),
      'Choose a hash that mixes well': (now) =>
        ['xxh3', 'xxh32', 'murmur3'].forEach((hash) => under(now.after({ set: { hash } }).imbalance, 1.1)),
    },
    solutions: [[{ set: { hash: 'murmur3' } }]],
  },
  slots: {
    claims: {
      'the table just gave that slot to': (now) => {
        same([now.before().owner('user:2'), now.owner('user:2')], ['B', 'D']);
        near(now.moved, now.ideal, 0.5);
      },
      'leaves nothing to luck': (now) => same([...'ABCD'].map(now.share), [25, 25, 25, 25]),
      'some from each server': (now) => same([now.givers(), now.takers()], ['ABC', 'D']),
      'asking for both at once fails': () => assert.notEqual(slot('user:7:cart'), slot('user:7:orders')),
      'only what is inside them is hashed': () => same(['{user:7}:cart', '{user:7}:orders'].map(slot), [slot('user:7'), slot('user:7')]),
      'holds all {keys} keys': (now) => same(now.held(now.owner('user')), 100),
      "adding servers can't help": (now) => {
        const grown = now.after({ add: 'E' }, { add: 'F' });
        same(grown.held(grown.owner('user')), 100);
      },
    },
    solutions: [[{ set: { keys: { pattern: '{user:%d}', count: 20000 } } }]],
  },
  'which-to-use': {
    claims: {
      'any of them will do': (now) => now.panels().forEach((panel) => under(panel.imbalance, 1.1)),
      'The ring is the least even': (now, step) => {
        const imbalances = now.panels().map((panel) => panel.imbalance);
        same([imbalances.indexOf(Math.max(...imbalances)), answerOf(step)], [step.ask.answer, 'Ring']);
      },
      'Modulo is even but moves': (now) => {
        under(now.imbalance, 1.03);
        over(now.moved, 2 * now.ideal);
      },
      'about the least that evens things out': (now) => near(now.moved, now.ideal, 0.5),
      "{server:D} took half of {server:A}'s": (now) => {
        same([now.givers(), now.takers()], ['A', 'D']);
        near(now.share('D'), now.before().share('A') / 2, 1e-6);
      },
      'take the same join as well as rendezvous does': (now) =>
        now.panels().forEach((panel) => {
          near(panel.moved, panel.ideal, 1);
          under(panel.imbalance, 1.03);
        }),
      'jump moved most of the keys': (now) => over(now.moved, 75),
      'only grows or shrinks at its end': (now) => same(now.before().after({ remove: 'D' }).givers(), 'D'),
    },
  },
  resharding: {
    claims: {
      'so no request reaches it': (now) => same([now.share('D'), now.traffic('D')], [0, 0]),
      'user:2 has crossed, but': (now, step) => {
        same([step.migrate.slot, now.owner('user:2')], [slot('user:2'), 'B']);
        assert.match(now.get('B', 'user:2'), /^ASK /);
      },
      'try there, just this once': (now, step) => {
        same([now.says('reply'), answerOf(step)], [`ASK ${slot('user:2')} D`, 'Directions to the key']);
        assert.match(now.svg(), /ASK, then served/);
      },
      "doesn't change its map": (now) => assert.match(now.after({ request: { command: ['GET', 'user:2'] } }).says('reply'), /^ASK /),
      'The last key crosses': (now) => same([now.givers(), now.takers(), now.owner('user:2')], ['B', 'D', 'D']),
      'an atomic way, with no ASK': (now, step) => {
        const copying = now.before().before().before().after({ migrate: { ...step.migrate, phase: 'streaming' } });
        same(copying.get('B', 'user:2'), 'value of user:2');
      },
      'The client updates its map': (now, step) => {
        same(now.says('reply'), `MOVED ${slot('user:2')} D`);
        same([now.figure('hops'), now.after({ request: step.request }).figure('hops')], [2, 1]);
      },
      'A rebalance repeats that': (now) => same([now.share('D'), now.takers(), now.report.unavailable], [25, 'D', 0]),
      'the same cluster in a model of ElastiCache': (now) => same([now.moved, now.owner('leaderboard')], [0, 'C']),
      'One key stops {server:C} from leaving': (now) => {
        const without = now.after({ set: { model: { largeItems: {} } } }, { remove: 'C' });
        same([now.figure('servers'), without.figure('servers')], [4, 3]);
        assert.match(now.svg(), /leaderboard.*over 256 MiB/);
      },
      'A rebalance would leave that slot behind': (now) => {
        // Among so many shards, C's even share is too small to reach that slot.
        const spread = { set: { servers: 200 } };
        same(now.after(spread).owner('leaderboard'), 'C');
        assert.notEqual(now.after({ set: { model: { largeItems: {} } } }, spread).owner('leaderboard'), 'C');
      },
      'hands back its slots and leaves': (now) => same([now.givers(), now.takers()], ['D', 'ABC']),
      'is refused too': (now) => {
        same([now.figure('servers'), now.moved], [3, 0]);
        assert.match(now.svg(), /would not fit/);
      },
    },
    solutions: [[{ set: { model: { nodeMemory: 8 * 2 ** 30 } } }, { remove: 'B' }]],
  },
  failover: {
    claims: {
      'a node serves only so many': (now) => same([now.figure('nodes'), now.report.throttled], [1, 30_000]),
      'The two share the reads': (now) => same([now.figure('nodes'), now.report.throttled], [2, 0]),
      'over its limit again': (now) => same(now.report.throttled, 60_000),
      'replicas add room for reads only': (now) => {
        const others = [now.before(), now.after({ set: { replicas: 5 } })];
        others.forEach((other) => same(other.report.throttled, now.report.throttled));
      },
      'Scaling up works': (now) => same([now.figure('servers'), now.report.throttled], [1, 0]),
      'Each primary takes a part': (now) => {
        same(now.report.throttled, 0);
        [...'ABC'].forEach((name) => near(now.held(name), 100 / 3, 1));
      },
      'vote its replica in, and no slot moves': (now) => {
        same([now.moved, now.report.unavailable, now.owner('user:0')], [0, 0, 'A']);
        same(now.get('A/1', 'user:0'), 'value of user:0');
      },
      'neither replica is promoted': (now, step) => {
        same(answerOf(step), 'Neither');
        over(now.figure('unavailable'), now.held('B') + now.held('C') - 0.1);
      },
      'even for the keys on {server:A}': (now) => assert.match(now.get('A/1', 'user:0'), /^CLUSTERDOWN /),
      'then fails over by itself': (now) => same([now.report.unavailable, now.get('C/1', 'user:1')], [0, 'value of user:1']),
      'of the keys are gone': (now) => near(now.figure('lost'), now.held('A'), 0.1),
      'serves all slots or none': (now) => same([now.owner('user:1'), now.says('reply')], ['C', 'CLUSTERDOWN The cluster is down']),
      'which ElastiCache leaves off': (now) =>
        [{ system: 'elasticache' }, { model: { requireFullCoverage: false } }].forEach((set) =>
          same(now.after({ set }).get('C/1', 'user:1'), 'value of user:1'),
        ),
    },
  },
  'black-friday': {
    claims: {
      'spread evenly, and each partition is well short': (now) => {
        under(now.imbalance, 1.1);
        under(now.figure('usage'), 50);
      },
      'at most 1,000 small writes': (now) => near(now.traffic(now.owner('PRODUCT_0')) - now.report.throttled, 1000, 1e-6),
      'while the rest idle': (now) => {
        same([now.report.servers.filter((it) => it.traffic > 150).length, now.figure('traffic')], [1, now.before().figure('traffic')]);
      },
      'just moved the heat': (now, step) => {
        same([now.before().owner('PRODUCT_0'), now.owner('PRODUCT_0')], [step.split.from, step.split.to]);
        over(now.report.throttled, 0.9 * now.before().report.throttled);
      },
      'no number of partitions can help': (now) => over(now.after({ set: { servers: 500 } }).figure('throttled'), 44),
      'suffixes cover only': (now) => {
        const owners = new Set(Array.from({ length: 10 }, (_, index) => now.owner(`PRODUCT_0#${index + 1}`)));
        same([now.report.throttled, now.figure('servers'), now.figure('suffixes'), now.figure('covered')], [0, 10, 10, owners.size]);
        under(owners.size, 10);
      },
      'drew several suffixes overflow': (now) => {
        const drawn = Array.from({ length: 10 }, (_, index) => now.owner(`PRODUCT_0#${index + 1}`));
        const several = now.report.servers.filter((it) => drawn.indexOf(it.name) < drawn.lastIndexOf(it.name));
        same(now.report.servers.filter((it) => it.traffic > 1000), several);
      },
      'reaches all {covered} partitions': (now) => same([now.figure('covered'), now.report.throttled], [10, 0]),
      'a few hundred readers': (now) => same(now.figure('traffic') - now.before().figure('traffic'), 300 * now.figure('suffixes')),
      'finding one is then a single read': (now) =>
        same(now.after({ set: { traffic: { suffix: 'calculated' } } }).figure('traffic') - now.before().figure('traffic'), 300),
    },
    solutions: [[{ set: { suffixes: 30 } }]],
  },
  'shard-key': {
    claims: {
      'Each of the {servers} shards holds': (now) => same([...'ABCD'].map(now.held), [25, 25, 25, 25]),
      'the last range takes': (now) => same(now.figure('newWrites'), 100),
      'A timestamp does the same': (now) => same(now.after({ set: { model: { shardKey: 'created_at' } } }).figure('newWrites'), 100),
      'the busiest shard takes only': (now) => under(now.figure('newWrites'), 30),
      'must ask all': (now) => {
        same(now.figure('rangeQuery'), now.figure('servers'));
        under(now.before().figure('rangeQuery'), 1.5);
      },
      'land on one shard again': (now) => same(now.figure('newWrites'), 100),
      'coarser still': (now) => {
        under(now.figure('cardinality'), now.before().figure('cardinality'));
        assert.ok(now.svg().includes(`&quot;free&quot; is ${now.says('topValue')}`));
      },
      'user_id does well here': (now) => {
        under(now.figure('topValue'), 1);
        under(now.figure('newWrites'), 30);
        same(now.says('pointQuery'), '1');
      },
      'similar numbers of bytes, like this': (now) => same(now.says('bytes:A'), now.says('bytes:D')),
      'The balancer has done all it can': (now, step) => {
        same([now.owner('free'), now.figure('bytes:D'), answerOf(step)], ['A', 0, 'Nearly all of it']);
        over(now.figure('bytes:A'), 8 * (now.figure('bytes:B') + now.figure('bytes:C')));
      },
      'more shards would stay empty': (now) => same(now.after({ add: 'E' }).figure('bytes:E'), 0),
      'That is a jumbo chunk': (now) => assert.throws(() => now.after({ remove: now.owner('free') }), /"free" is a jumbo chunk/),
      'Now “free” can be cut': (now) => {
        same(now.takers(), 'BCD');
        under(now.figure('bytes:A'), now.before().figure('bytes:A') / 2);
      },
    },
    solutions: [[{ set: { model: { shardKey: 'user_id' } } }]],
  },
  'related-data': {
    claims: {
      'they lie in separate tables': (now) => same(now.figure('roundTrips'), 3),
      'a Query, fetches them all': (now) => same(now.figure('roundTrips'), 1),
      'keeps them in order': (now) => assert.match(now.svg(), />METADATA<.*>ORDER#2023-10-01<.*>ORDER#2023-10-02</s),
      'at most 1 MB at a time': (now, step) => same(now.figure('roundTrips'), Math.ceil(((step.set.model.orders + 2) * 1000) / 2 ** 20)),
      'documents of their own that refer': (now) => same(now.figure('roundTrips'), 3),
      'read fetches everything': (now) => same(now.figure('roundTrips'), 1),
      'The write fails': (now, step) => {
        over(now.figure('document'), 100);
        same(answerOf(step), 'The write fails');
        assert.match(now.svg(), /too large to write/);
      },
    },
    solutions: [[{ set: { model: { orders: 10_000 } } }]],
  },
  'sql-or-nosql': {
    claims: {
      'a new shard takes': (now) => same(now.takers(), 'E'),
      'Both shards must commit': (now) => assert.notEqual(now.owner('user:0'), now.owner('user:1')),
      'a range of users asks all': (now) => same([now.says('pointQuery'), now.figure('rangeQuery')], ['1', now.figure('servers')]),
      'every write is accepted and the copies agree': (now) => same(['refused:main', 'conflicts'].map(now.figure), [0, 0]),
      // Three of the ten ways to choose three of five servers include both that are cut off.
      'even the larger side refuses': (now) => {
        near(now.figure('refused:main'), 30, 3);
        assert.match(now.svg(), />Cut-off side<.*>D<.*>E</s);
      },
      'no account ever gets two balances': (now) => same(now.figure('conflicts'), 0),
      // Only one of the ten includes neither.
      'can be changed on both sides': (now) => {
        same(now.figure('refused:main'), 0);
        near(now.figure('conflicts'), 90, 4);
      },
      'while the network is split': (now) => same(['refused:main', 'conflicts'].map(now.figure), [0, 0]),
    },
  },
};

test('every lesson has its claims checked, and a title of its own to keep progress under', () => {
  same(Object.keys(COURSE).toSorted(), NAMES.toSorted());
  same(new Set(NAMES.map((name) => read(name).title)).size, NAMES.length);
});

for (const name of NAMES) {
  describe(name, () => {
    const lesson = read(name);
    const pages = [lesson, ...lesson.steps];
    const stateAt = (place) => stateOf(lesson, lesson.steps.slice(0, place));
    const sayings = pages.flatMap((page) => [page.caption, page.ask?.question ?? page.ask]).filter(Boolean);
    const { claims = {}, solutions = [] } = COURSE[name] ?? {};

    test('is a scenario that opens at its start, with a title and a one-line summary', () => {
      same(simulate(lesson).scenario.steps.length, lesson.steps.length);
      same([lesson.version, lesson.at], [1, 0]);
      assert.match(lesson.title, /^.{1,40}$/);
      assert.match(lesson.summary, /^.{1,90}$/);
    });

    test('has at least four steps, a short caption on each, and a prediction', () => {
      over(lesson.steps.length, 3);
      for (const page of pages) assert.match(page.caption, /^.{1,220}$/);
      assert.ok(lesson.steps.some((step) => step.ask));
    });

    test("types in no percentage, ratio or server's name", () => {
      for (const saying of sayings) {
        assert.doesNotMatch(saying, /\d[%×]/);
        // A is left out, since it is also a word.
        assert.doesNotMatch(saying, /(?<![\w:])[B-H]\b/);
      }
    });

    test('speaks of counted balance only with 20,000 keys or more', () => {
      const counted = /(\{|"measure":")(imbalance|held|fullest|emptiest)/;
      const speaks = (page) => counted.test(JSON.stringify([page.caption, page.ask, page.task]));
      same(pages.filter((page, place) => speaks(page) && stateAt(place).report.keys < 20_000), []);
    });

    for (const [words, check] of Object.entries(claims)) {
      test(`says truly: ${words}`, () => {
        const places = [...pages.keys()].filter((place) => pages[place].caption.includes(words));
        same(places.length, 1, 'exactly one caption should say this');
        check(stateAt(places[0]), pages[places[0]]);
      });
    }

    const tasks = [...pages.keys()].filter((place) => pages[place].task);
    for (const [index, place] of tasks.entries()) {
      const { goal, measure: measured, above = -Infinity, below = Infinity } = pages[place].task;
      test(`sets a task that is not yet done, and can be: ${goal}`, () => {
        const isDone = (state) => measure(state, measured) > above && measure(state, measured) < below;
        assert.ok(solutions[index], 'the task needs a solution in COURSE');
        same([isDone(stateAt(place)), isDone(stateAt(place).after(...solutions[index]))], [false, true]);
        for (const [typed] of goal.matchAll(/[\d.]+(?=[%×])/g)) assert.ok([above, below].includes(Number(typed)), `${typed} is not its bound`);
      });
    }
  });
}
