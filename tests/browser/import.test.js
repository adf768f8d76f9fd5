// "Your cluster": a real dump and real keys go in, and the keys that move come out.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, names, playground, readCsv, simulate } from './user.js';

const DUMP = readFileSync(new URL('../vectors/cluster-dumps/healthy-replicas.nodes.txt', import.meta.url), 'utf8');
const PRIMARIES = [...DUMP.matchAll(/ (\S+)@\d+ \S*master .* (\S+)$/gm)].map(([, name, slots]) => ({ name, slots }));
const KEYS = Array.from({ length: 200 }, (_, index) => `secret:${index}`);
const CLUSTER = { system: 'valkey', servers: PRIMARIES, keys: KEYS };
const SERVERS = 'Servers: paste a dump or a list';

async function imported(t) {
  const user = await playground(t);
  await user.press('Your cluster');
  await user.field(SERVERS).fill(`127.0.0.1:21247> cluster nodes\n${DUMP}`);
  await user.field('Keys: paste them').fill([...KEYS, KEYS[0]].join('\n'));
  await user.reads(user.figure.getByRole('dialog'), /3 servers, read as.*200 keys.*1 repeat/s);
  assert.deepEqual((await user.rows('3 servers')).map((row) => row[0]), PRIMARIES.map((it) => it.name));
  await user.shows({});
  await user.press('Use these');
  await user.shows(CLUSTER);
  return user;
}

test('a pasted cluster stays out of the URL until a link is asked for', async (t) => {
  const user = await imported(t);
  await user.press('Add server');
  await user.reads(user.figure.locator('.context'), 'kept out of the URL');
  assert.equal(new URL(user.page.url()).hash, '');
  await user.press('Share', 'Put my server names and keys in a link');
  await eventually(() => assert.match(decodeURIComponent(user.page.url()), /21247.*secret:199/));
  assert.deepEqual(user.requests.filter((url) => /secret|21247/.test(url)), []);
});

test('leaving or replacing unsaved imports is asked about, until they are saved', async (t) => {
  const user = await imported(t);
  const asked = [];
  user.page.on('dialog', (dialog) => dialog.dismiss().then(() => asked.push(dialog.type())));
  await user.page.evaluate(() => void setTimeout(() => location.reload()));
  await eventually(() => assert.deepEqual(asked, ['beforeunload']));
  await user.press('File', 'New scenario');
  await eventually(() => assert.deepEqual(asked, ['beforeunload', 'confirm']));
  await user.shows(CLUSTER);

  await user.press('File');
  assert.deepEqual(JSON.parse((await user.download('Save file')).text).keys, KEYS);
  await user.page.reload();
  await user.shows({});
  assert.equal(asked.length, 2);
});

test('the moved keys are listed, searched and exported', async (t) => {
  const user = await imported(t);
  await user.press('Add server', 'Moved keys');
  const grown = { ...CLUSTER, steps: [{ add: names(await user.report())[3] }] };
  const moves = simulate(grown, (it) => it.moves());
  const rows = moves.map(({ key, from, to }) => [key, from, to]);
  assert.deepEqual((await user.rows('Keys that move')).slice(0, 10), rows.slice(0, 10));
  await user.field('Search by key or server').fill('secret:1');
  await eventually(async () => {
    assert.deepEqual((await user.rows('Keys that move')).slice(0, 10), rows.filter(([key]) => key.includes('secret:1')).slice(0, 10));
  });

  assert.deepEqual(readCsv((await user.download('CSV')).text).slice(1), rows);
  assert.deepEqual((await user.download('JSON Lines')).text.trim().split('\n').map((line) => JSON.parse(line)), moves);
  const plan = readCsv((await user.download('Slot plan')).text).slice(1);
  for (const { name } of PRIMARIES) assert.ok(plan.some((row) => row.includes(name)), `${name} gives up slots`);
  assert.match((await user.download('Commands')).text, /valkey-cli/);
});

test('files of servers and keys are read, and the heat map weighs their columns', async (t) => {
  const user = await playground(t);
  await user.press('Your cluster');
  await user.upload('Choose a dump…', 'nodes.txt', DUMP.replaceAll('\n', '\r\n'));
  const table = '\uFEFFName;Weight;Hits\r\n{foo}1;10;1\r\n{foo}2;20;1\r\nb;5000;2\r\na;1;900\r\n';
  await user.upload('Choose a file of keys…', 'keys.csv', Buffer.from(table, 'utf16le'));
  await user.choose('Key column', 'Name');
  await user.choose('Size column', 'Weight');
  await user.choose('Requests column', 'Hits');
  assert.deepEqual((await user.rows('4 keys')).flat(), ['{foo}1', '{foo}2', 'b', 'a']);
  await user.press('Use these', 'Heat map');
  for (const [quantity, slot, keys] of [['keys', 12_182, ['{foo}1', '{foo}2']], ['bytes', 3300, ['b']], ['traffic', 15_495, ['a']]]) {
    await user.choose('Heat by', quantity);
    assert.deepEqual((await user.rows(`Slot ${slot}`)).map((row) => row[0]).toSorted(), keys);
  }
  assert.equal((await user.rows('Heaviest hash tags'))[0][0], 'foo');
});

test('a truncated dump, or a key that is not text, names its line and changes nothing', async (t) => {
  const user = await playground(t);
  await user.press('Your cluster');
  await user.field(SERVERS).fill(DUMP.slice(0, DUMP.indexOf('\n') + 55));
  await user.reads(user.alert, /line 2/i);
  assert.ok(await user.button('Use these').isDisabled());
  await user.field(SERVERS).fill('');
  await user.upload('Choose a file of keys…', 'keys.txt', Buffer.from('a\nb\nc\xFF\n', 'latin1'));
  await user.reads(user.alert, /line 3/i);
  assert.ok(await user.button('Use these').isDisabled());
  await user.shows({});
});

test('a dropped dump is previewed', async (t) => {
  const user = await playground(t);
  await user.figure.evaluate((figure, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'nodes.txt'));
    figure.dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
  }, DUMP);
  await user.press('Use these');
  await eventually(async () => assert.deepEqual(names(await user.report()), PRIMARIES.map((it) => it.name)));
});

test("a visit to another algorithm's tab leaves the system, and coming back restores it", async (t) => {
  const user = await imported(t);
  await user.enter('Add by name', '10.0.0.9:6379');
  const grown = { ...CLUSTER, steps: [{ add: '10.0.0.9:6379' }] };
  await user.press('Ring');
  await user.shows({ ...grown, system: null });
  await user.press('Slots');
  await user.shows(grown);
  assert.equal((await user.scenario()).system, 'valkey');
});

test('imported keys replace those that a step had set, and the page says when keys are samples or from one node', async (t) => {
  const user = await playground(t, { system: 'valkey', servers: 3, imported: true, steps: [{ set: { keys: 50 } }] });
  await user.reads(user.figure.locator('.notice'), 'sample keys');
  const keys = Array.from({ length: 400 }, (_, index) => `{one}:${index}`);
  await user.press('Your cluster');
  await user.field('Keys: paste them').fill(keys.join('\n'));
  await user.press('Use these');
  await user.shows({ system: 'valkey', servers: 3, keys });
  await user.reads(user.figure.locator('.notice'), 'None of these keys is on 2 servers');
});
