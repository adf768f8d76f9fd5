// Links and files: a scenario survives the round trip, and a bad one replaces nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import slotOf from 'cluster-key-slot';
import { eventually, playground, server, simulate, tab } from './user.js';

const START = { algorithm: 'slots', servers: 3, keys: 1000 };
const GROWN = { ...START, steps: [{ add: 'D' }] };

test('the URL holds the scenario, readably, through a reload', async (t) => {
  const user = await playground(t, START);
  const entries = await user.page.evaluate(() => history.length);
  await user.press('Add server', 'Remove A', 'Undo');
  await eventually(() => assert.match(user.page.url(), /\bat=1\b/));
  for (const pair of ['algorithm=slots', 'servers=3', 'keys=1000']) assert.ok(user.page.url().includes(pair), pair);
  assert.equal(await user.page.evaluate(() => history.length), entries, 'steps do not fill up Back');
  await user.page.reload();
  await user.shows(GROWN);
  await user.press('Redo');
  await user.shows({ ...START, steps: [{ add: 'D' }, { remove: 'A' }] });
});

test('a saved file opens again, in the page and in Node', async (t) => {
  const user = await playground(t, START);
  await user.press('Add server', 'File');
  const { text } = await user.download('Save file');
  assert.equal(JSON.parse(text).version, 1);
  assert.deepEqual(simulate(JSON.parse(text)), simulate(GROWN));
  await user.press('File', 'New scenario');
  await user.shows({});
  await user.press('File');
  await user.upload('Open file…', 'scenario.json', text);
  await user.shows(GROWN);
});

test('a bad link, file or field names its cause and keeps the scenario', async (t) => {
  const user = await playground(t, GROWN);
  const link = (hash) => () => user.page.evaluate((it) => void (location.hash = it), hash);
  const file = (content) => () => user.press('File').then(() => user.upload('Open file…', 'mine.json', content));
  const mistakes = [
    [link('algorithm=rnig'), /rendezvous.*rnig/],
    [link('sevrers=3'), /(?=.*sevrers).*servers/],
    [link('servers=2001'), /2,000/],
    [link('steps=[{"remove":"Z"}]'), /Z/],
    [file('{"servers": [1,'), /mine\.json/],
    [file('{"version": 2}'), /version/],
    [() => user.enter('Keys', 'plenty'), /plenty/],
    [() => user.enter('Keys', '10000001'), /10,000,000/],
  ];
  for (const [make, cause] of mistakes) {
    await make();
    await user.reads(user.alert, cause);
    await user.shows(GROWN);
    await user.press('Dismiss');
  }
  assert.equal(await user.field('Keys').inputValue(), '1,000');
});

test('a bad link in a new tab names its cause, and the playground still works', async (t) => {
  const user = await (await tab(t)).visit(`${server.site}index.html#algorithm=rnig`);
  await user.reads(user.alert, 'rnig');
  await user.press('Add server');
  await user.shows({ steps: [{ add: 'E' }] });
});

test('a scenario too long for a link stays out of the URL, and the page says so', async (t) => {
  const user = await playground(t, START);
  await user.load({ keys: Array.from({ length: 20_000 }, (_, index) => `order:${index}`) });
  await user.reads(user.figure.locator('.context'), 'too long for a link');
  await eventually(() => assert.equal(new URL(user.page.url()).hash, ''));
});

test('a long list of keys opens alike from a file, a src, a list, bytes and a step', async (t) => {
  const keys = Array.from({ length: 30_000 }, (_, index) => `注文:${index}`);
  const scenario = { ...START, keys };
  const held = [0, 0, 0];
  for (const key of keys) held[[5461, 10_923, 16_384].findIndex((end) => slotOf(key) < end)]++;
  const user = await playground(t, {});
  const ways = {
    file: () => user.press('File').then(() => user.upload('Open file…', 'long.json', JSON.stringify(scenario))),
    src: () => user.figure.evaluate((figure, src) => figure.setAttribute('src', src), server.put(JSON.stringify(scenario))),
    list: () => user.load(scenario),
    bytes: () => user.figure.evaluate((figure, it) => void (figure.scenario = { ...it, keys: new TextEncoder().encode(it.keys.join('\n')) }), scenario),
    step: () => user.load(START).then(() => user.figure.evaluate((figure, list) => figure.apply({ set: { keys: list } }), keys)),
  };
  for (const [name, open] of Object.entries(ways)) {
    await user.load({ keys: 1 });
    await open();
    await eventually(async () => assert.deepEqual(await user.figure.evaluate((figure) => figure.report.servers.map((it) => it.keys)), held, name));
  }
});

test('a long list that a script gave reads back at once, and is safe from later changes to it', async (t) => {
  const user = await playground(t, {});
  const lengths = await user.figure.evaluate(async (figure) => {
    const keys = Array.from({ length: 5000 }, (_, index) => `k${index}`);
    figure.scenario = { keys };
    keys.length = 0;
    const early = figure.scenario.keys.length;
    await figure.ready;
    return [early, figure.report.keys];
  });
  assert.deepEqual(lengths, [5000, 5000]);
});

test('bytes that a script gave are safe from later changes to them', async (t) => {
  const user = await playground(t, {});
  const keys = await user.figure.evaluate(async (figure) => {
    const bytes = new TextEncoder().encode('aaa\nbbb');
    const applied = figure.apply({ set: { keys: bytes } });
    bytes.fill(120);
    await applied;
    return figure.scenario.steps[0].set.keys;
  });
  assert.deepEqual(keys, ['aaa', 'bbb']);
});

test('of a file and a long job, the later one wins', async (t) => {
  const user = await playground(t, {});
  const drop = (count) => user.figure.evaluate((figure, length) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([JSON.stringify({ keys: Array.from({ length }, (_, index) => `k${index}`) })], 'dropped.json'));
    figure.dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, count);
  const settledKeys = () => user.figure.evaluate((figure) => figure.ready.then(() => figure.report.keys));
  await user.figure.evaluate((figure) => void (figure.scenario = { algorithm: 'rendezvous', hash: 'md5', servers: 1000, keys: 2e6 }));
  await drop(77);
  await eventually(async () => assert.equal(await user.figure.evaluate((figure) => figure.report.keys), 77));
  await drop(3e6);
  await user.figure.getByRole('progressbar').waitFor();
  await user.load({ keys: 55 });
  assert.deepEqual([await settledKeys(), await user.figure.getByRole('progressbar').count()], [55, 0]);
});

test('a src that is not UTF-8 is refused', async (t) => {
  const user = await playground(t, {});
  await user.figure.evaluate((figure, src) => figure.setAttribute('src', src), server.put(Buffer.from('{"servers": ["café"]}', 'latin1')));
  await user.reads(user.alert, 'line 1 is not valid UTF-8');
});
