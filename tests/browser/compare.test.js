// Compare: its panels, scoreboard and charts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, percent, playground, readCsv, simulate } from './user.js';

const steps = [{ add: 'E' }];
const moved = (fields) => percent(simulate({ ...fields, steps }).moved / 600);
const results = async (user) => (await user.figure.locator('.panel .result').allTextContents()).map((it) => it.split(' ')[0]);

test('one click changes every panel, and each panel has its own settings', async (t) => {
  const user = await playground(t);
  await user.press('Compare');
  const pictures = () => Promise.all([0, 1, 2].map((index) => user.pixels(`panel${index}`)));
  const before = await pictures();
  await user.press('Add server');
  const panels = [{ algorithm: 'modulo' }, { algorithm: 'ring' }, { algorithm: 'rendezvous' }];
  await eventually(async () => assert.deepEqual(await results(user), panels.map(moved)));
  (await pictures()).forEach((picture, index) => assert.notEqual(picture, before[index]));

  await user.choose('Algorithm of panel 1', 'ring');
  await user.enter('Virtual nodes of panel 1', '200');
  await user.choose('Hash of panel 3', 'fnv1a-32');
  const edited = [{ vnodes: 200 }, {}, { algorithm: 'rendezvous', hash: 'fnv1a-32' }];
  await eventually(async () => assert.deepEqual(await results(user), edited.map(moved)));

  await user.press('Add panel');
  await eventually(async () => assert.ok(await user.button('Add panel').isDisabled(), 'four is the most'));
  await user.press('Close panel 4', 'Close panel 2');
  await eventually(async () => assert.deepEqual(await results(user), [edited[0], edited[2]].map(moved)));
  assert.equal(await user.button('Close panel 1').count(), 0, 'two is the fewest');
});

test('the scoreboard has what each algorithm moves, and what it moves needlessly', async (t) => {
  const user = await playground(t, { view: 'compare', steps });
  const expected = ['modulo', 'ring', 'rendezvous', 'slots', 'jump', 'maglev', 'ranges'].map((algorithm) => {
    const [moves, report] = simulate({ algorithm, steps }, (it) => [it.moves(), it.report]);
    const needless = moves.filter((move) => move.to !== 'E').length;
    return [algorithm, percent(moves.length / 600), percent(needless / 600), `${(Math.round(report.imbalance * 100) / 100).toFixed(2)}×`];
  });
  const figures = (row) => [row[0].split(',')[0].toLowerCase(), row[1], row[3], row[2]];
  await eventually(async () => assert.deepEqual((await user.rows('Scoreboard')).map(figures), expected));
});

test('every chart downloads as SVG and as CSV', async (t) => {
  const user = await playground(t, { view: 'compare', steps });
  await user.figure.locator('.scoreboard[aria-busy=false]').waitFor();
  const labels = await user.figure.getByRole('button', { name: /^SVG of/ }).evaluateAll((all) => all.map((it) => it.ariaLabel));
  assert.equal(labels.length, 4);
  const tables = [];
  for (const title of labels.map((label) => label.replace('SVG of ', ''))) {
    const { texts } = await user.readSvg((await user.download(`SVG of ${title}`)).text);
    assert.ok(texts.includes(title), title);
    const [header, ...rows] = readCsv((await user.download(`CSV of ${title}`)).text);
    assert.ok(rows.length > 1 && rows.every((row) => row.length === header.length), title);
    tables.push(rows);
  }
  const [, , loads, gifts] = tables;
  const report = simulate({ steps });
  assert.deepEqual(loads.map((row) => [row[0], Number(row[1])]), report.servers.map((it) => [it.name, it.keys]));
  assert.equal(gifts.reduce((sum, row) => sum + Number(row[2]), 0), report.moved);
});
