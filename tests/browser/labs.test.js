// The labs: break a cluster, overheat a partition, and choose a shard key.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { DIST } from './rig.js';
import { eventually, lab, names, playground, simulate } from './user.js';

const VALKEY = { system: 'valkey', servers: 3, replicas: 1, keys: ['foo', '{foo}1', '{foo}2', 'a', 'b'], view: 'cluster' };

const unfold = (user, title) => user.figure.locator('summary', { hasText: title }).click();

async function send(user, command, reply) {
  await user.enter('Command', command);
  await user.reads(user.figure.locator('.console pre'), reply);
}

test('every lab opens from the menu, with its numbers in Data', async (t) => {
  const user = await playground(t);
  user.page.on('dialog', (dialog) => dialog.accept());
  for (const scenario of readdirSync(`${DIST}/labs`).map((file) => lab(file.replace('.json', '')))) {
    await user.press('Labs', scenario.title);
    const report = await user.shows(scenario);
    await user.press('Data');
    assert.deepEqual((await user.rows('Servers')).map((row) => row[0]), names(report), scenario.title);
    await user.press('Close');
  }
});

test('the console gets MOVED and CROSSSLOT, and a hash tag cures the second', async (t) => {
  const user = await playground(t, VALKEY);
  await user.choose('Send to', 'A');
  await send(user, 'GET foo', /^A> .*MOVED 12182 C\nC> /);
  await send(user, 'MGET a b', "CROSSSLOT Keys in request don't hash to the same slot");
  await user.choose('Send to', 'C');
  await send(user, 'MGET {foo}1 {foo}2', /^C> (?!.*CROSSSLOT)/);
  await user.press('Undo');
  await user.reads(user.figure.locator('.console pre'), 'CROSSSLOT');
  await user.enter('Command', 'GET "foo');
  await user.reads(user.alert, 'quote');
});

test('a replica takes over with no key moved, and with none left the keys are lost', async (t) => {
  const user = await playground(t, VALKEY);
  const before = await user.report();
  await unfold(user, 'Replicas and failure');
  await user.press('Fail C');
  await user.reads(user.headline, 'C/1');
  const { moved, lost, unavailable, servers } = await user.report();
  assert.deepEqual([moved, lost, unavailable, servers], [0, 0, 0, before.servers]);
  await user.press('Fail C/1');
  // C has slots 10923-16383: foo and its two tagged keys (12182), and a (15495).
  await eventually(async () => assert.equal((await user.report()).lost, 4));
  await send(user, 'GET b', 'CLUSTERDOWN');
});

test('with most primaries gone, nobody is promoted', async (t) => {
  const user = await playground(t, VALKEY);
  await unfold(user, 'Replicas and failure');
  await user.press('Fail most primaries at once');
  await send(user, 'GET foo', 'CLUSTERDOWN');
  assert.equal((await user.report()).lost, 0);
});

test('one slot migrates a phase at a time, with ASK and TRYAGAIN on the way', async (t) => {
  const user = await playground(t, VALKEY);
  await user.field('Command').fill('GET foo');
  await unfold(user, 'Resharding');
  await user.press('Key by key', 'Next: migrating', 'Cross keys');
  await user.choose('Send to', 'C');
  await send(user, 'GET foo', 'ASK 12182 B');
  await send(user, 'MGET foo {foo}2', 'TRYAGAIN');
  const next = user.figure.getByRole('button', { name: /^Next:/ });
  await eventually(async () => {
    if (await next.count()) await next.click();
    assert.equal((await user.report()).servers[1].slots, '5461-10922,12182');
  });
  await send(user, 'GET foo', 'MOVED 12182 B');
});

test('ElastiCache refuses a scale-in that would not fit, or that a large item blocks', async (t) => {
  // 12 GB of items can't fit two nodes of 5 GiB.
  const user = await playground(t, lab('elasticache'));
  await unfold(user, 'Resharding');
  await user.choose('Shard', 'C');
  await user.press('Scale in: remove it');
  await user.reads(user.figure.locator('.top, [role=alert]').first(), /fit.*iB|iB.*fit/);
  assert.deepEqual(names(await user.report()), ['A', 'B', 'C']);

  await user.load({ ...VALKEY, system: 'elasticache', trace: 'foo' });
  await unfold(user, 'Cluster settings');
  await user.press('Grow foo to 300 MiB');
  await user.choose('Shard', 'C');
  await user.press('Scale in: remove it');
  await user.reads(user.figure.locator('.top, [role=alert]').first(), /256 M/);
  assert.deepEqual(names(await user.report()), ['A', 'B', 'C']);
  await user.press('Delete the large items');
  await user.choose('Shard', 'C');
  await user.press('Scale in: remove it');
  await eventually(async () => assert.deepEqual(names(await user.report()), ['A', 'B']));
});

test('another partition does not help one hot key, and suffixes do', async (t) => {
  const scenario = { system: 'dynamodb', servers: 10, keys: ['CANDIDATE_A'], traffic: { writes: 2500 }, view: 'traffic' };
  const user = await playground(t, scenario);
  // A partition takes 1,000 of the 2,500 writes.
  await user.reads(user.headline, /^60\.0% of requests are throttled.*ProvisionedThroughputExceededException/);
  await user.press('Add server');
  assert.equal((await user.shows({ ...scenario, steps: [{ add: 'K' }] })).throttled, 1500);
  await user.enter('Suffixes for each key', '100');
  assert.equal((await user.shows({ ...scenario, steps: [{ add: 'K' }, { set: { suffixes: 100 } }] })).throttled, 0);
});

test('Zipf traffic is chosen from the menu, and loads the servers unevenly', async (t) => {
  const scenario = { keys: ['a', 'b'], algorithm: 'slots', servers: 2, traffic: { reads: 300 }, view: 'traffic' };
  const user = await playground(t, scenario);
  const traffic = async () => (await user.report()).servers.map((it) => Math.round(it.traffic));
  assert.deepEqual(await traffic(), [150, 150]);
  await user.choose('Popularity', 'zipf');
  // The first key, in slot 15495, gets twice the requests of the second.
  await eventually(async () => assert.deepEqual(await traffic(), [100, 200]));
});

test('a rising shard key overloads one range, and hashing it scatters range queries', async (t) => {
  const user = await playground(t, lab('shard-keys'));
  await user.reads(user.headline, /^100\.0% of new writes/);
  await user.press('order_id, hashed');
  await user.reads(user.headline, /^2\d\.\d% of new writes.*range query 4\.0/);
  assert.deepEqual(await user.report(), simulate(await user.scenario()));
  await user.press('user_type, ranged');
  await user.reads(user.headline, '3 values');

  await user.upload('Use your own table…', 'staff.csv', 'id,office\n1,Oslo\n2,Oslo\n3,Lima\n4,Oslo\n');
  await eventually(async () => {
    const office = (await user.rows('Best first')).find((row) => row[0] === 'office, hashed');
    assert.deepEqual(office?.slice(1, 3), ['2', '75.0%']);
  });
  assert.doesNotMatch(user.page.url(), /Oslo/);
});
