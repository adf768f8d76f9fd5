import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, shows } from './figure.js';
import { folder, host, product, visit } from './kit.js';
import { run } from './programs.js';
import { freshKeys } from './servers.js';
import { agreed, CLI, client, load, startCluster, startNode, view } from './valkey.js';

const { site } = await product();

/** Imports the live cluster and its keys in the playground, makes a change, and downloads the plan. */
async function plan(url, primaries, change) {
  const scans = await Promise.all(primaries.map((node) => run(CLI, ['-p', node.port, '--scan', '--count', 1000])));
  const files = folder({ 'keys.txt': scans.join('') });
  const dump = await run(CLI, ['-p', primaries[0].port, 'cluster', 'nodes']);
  let report;
  await visit(url, async (page) => {
    const figure = page.locator('shard-scope');
    const button = (name) => figure.getByRole('button', { name, exact: true });
    const names = () => figure.evaluate((element) => element.report.servers.map((server) => server.name));
    await shows(figure, ['A', 'B', 'C', 'D']);
    await button('Your cluster').click();
    await figure.getByLabel('Servers: paste a dump or a list').fill(dump);
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Choose a file of keys…').click()]);
    await chooser.setFiles(join(files, 'keys.txt'));
    await figure.getByText('The first keys').waitFor();
    await button('Use these').click();
    await eventually(async () => assert.deepEqual((await names()).sort(), primaries.map((node) => node.address).sort()));
    await button('Settings').click();
    await change(figure, button);
    await eventually(async () => assert.notEqual((await names()).length, primaries.length));
    await page.keyboard.press('Escape');
    await button('Moved keys').click();
    for (const name of ['Commands', 'JSON Lines']) {
      const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
      await download.saveAs(join(files, download.suggestedFilename()));
    }
    report = await figure.evaluate((element) => element.report);
  });
  const moves = readFileSync(join(files, 'moves.jsonl'), 'utf8').trimEnd().split('\n').map((line) => JSON.parse(line));
  return { report, moves, script: join(files, 'reshard.sh') };
}

/** From each key to the address of the node that really holds it. */
async function whereabouts(nodes) {
  const held = await Promise.all(nodes.map(async (node) => (await node.call('KEYS', '*')).map((key) => [key, node.address])));
  const places = new Map(held.flat());
  assert.equal(places.size, held.flat().length, 'a key is on two nodes');
  return places;
}

/** Writes new keys and reads them back, as a cluster client does, until `work` ends. Returns the keys. */
async function writingDuring(work, nodes) {
  const clients = new Map(await Promise.all(nodes.map(async (node) => [node.address, await client(node.port)])));
  const send = (...command) =>
    eventually(async () => {
      let reply = await clients.get(nodes[0].address).ask(...command);
      for (let hop = 0; hop < 5 && /^(MOVED|ASK) /.test(reply?.message); hop++) {
        const [word, , address] = reply.message.split(' ');
        if (word === 'ASK') await clients.get(address).call('ASKING');
        reply = await clients.get(address).ask(...command);
      }
      if (reply instanceof Error) throw reply;
      return reply;
    });
  const [written, state] = [[], { working: true }];
  const write = async () => {
    for (; state.working; await sleep(1)) {
      const key = `live:${nodes.length}:${Date.now()}:${written.length}`;
      await send('SET', key, 'live');
      written.push(key);
    }
  };
  await Promise.all([work().finally(() => (state.working = false)), write()]);
  for (const key of written) assert.equal(await send('GET', key), 'live', key);
  for (const key of written) await send('DEL', key);
  return written;
}

test('a real cluster is resharded as planned', async (t) => {
  const url = await host(t, site);
  const shards = await startCluster(t, { shards: 3, replicas: 1 });
  const [old, replicas, added] = [shards.map((shard) => shard[0]), shards.map((shard) => shard[1]), await startNode(t)];
  const keys = freshKeys(t, 10_000);
  await load(old, keys);
  const sh = (script, env) => run('sh', [script], { env: { CLI, ...env } });

  async function carryOut(t, { report, moves, script }, from, to, env) {
    const expected = await whereabouts(from);
    assert.deepEqual([report.keys, report.moved], [keys.length, moves.length]);
    assert.ok(moves.length > 50);
    for (const move of moves) {
      assert.equal(expected.get(move.key), move.from, move.key);
      expected.set(move.key, move.to);
    }
    let seconds;
    const timed = async (began = Date.now()) => sh(script, env).then(() => (seconds = (Date.now() - began) / 1000));
    const written = await writingDuring(timed, [...new Set([...to, ...from])]);
    t.diagnostic(`${moves.length} keys moved in ${seconds} s, during ${written.length} writes`);

    assert.deepEqual(await whereabouts(to), expected);
    const values = await Promise.all(keys.map((key) => to.find((node) => node.address === expected.get(key)).call('GET', key)));
    assert.deepEqual(values, keys.map((key) => `value of ${key}`));
    const known = await agreed([...to, ...replicas]);
    assert.equal(Object.keys(known).length, to.length + replicas.length);
    assert.deepEqual(new Map(to.map((node) => [node.address, known[node.id].slots])), new Map(report.servers.map((it) => [it.name, it.slots])));

    await sh(script);
    assert.deepEqual(await view(to[0]), known, 'a second run changed the cluster');
  }

  const all = [...old, added];
  const growth = await plan(url, old, async (figure) => {
    await figure.getByLabel('Add a server named').fill(added.address);
    await figure.getByLabel('Add a server named').press('Enter');
  });

  await t.test('a plan that is out of date changes nothing', async () => {
    const handLowestSlot = async (from, to) => {
      await run(CLI, ['--cluster', 'reshard', from.address, '--cluster-from', from.id, '--cluster-to', to.id, '--cluster-slots', 1, '--cluster-yes']);
      return agreed([...old, ...replicas]);
    };
    const before = await handLowestSlot(old[0], old[1]);
    await assert.rejects(sh(growth.script), /out of date.*Nothing was changed/);
    assert.deepEqual(await view(old[0]), before);
    await handLowestSlot(old[1], old[0]);
  });

  await t.test('scaling out', (t) => carryOut(t, growth, old, all));

  const removal = (primaries, node) =>
    plan(url, primaries, async (_, button) => {
      await button(`More for ${node.address}`).click();
      await button('Remove').click();
    });
  const rest = all.toSpliced(1, 1);
  await t.test('scaling in', async (t) => carryOut(t, await removal(all, old[1]), all, rest));

  // Without atomic migration each slot takes milliseconds, so this shard is a small one.
  await t.test('scaling in key by key, while the replicas stall', async (t) => {
    const small = await startNode(t);
    await run(CLI, ['--cluster', 'add-node', small.address, added.address]);
    await agreed([...rest, small, ...replicas]);
    await added.call('CLUSTER', 'MIGRATESLOTS', 'SLOTSRANGE', 0, 299, 'NODE', small.id);
    await eventually(async () => assert.equal((await view(small))[small.id].slots, '0-299'));
    await agreed([...rest, small, ...replicas]);
    const shrinkage = await removal([...rest, small], small);
    // A primary refuses SETSLOT once it has waited two seconds for a replica.
    const stall = async () => {
      await eventually(async () => assert.notEqual((await view(small))[small.id].slots, '0-299'));
      await Promise.all(replicas.map((replica) => replica.call('DEBUG', 'SLEEP', 3)));
    };
    await Promise.all([stall(), carryOut(t, shrinkage, [...rest, small], rest, { ATOMIC: 'no' })]);
  });
});
