// The course and the lesson player, used as a student, a presenter and an author use them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { launch, serve, settled } from './rig.js';

const FOLDER = new URL('../../static/lessons/', import.meta.url);
const read = (file) => JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));

const [server, browser] = await Promise.all([serve(), launch()]);
after(async () => {
  await browser.close();
  server.close();
});

/** The playground in a projector's window, with a lesson open if one is given. */
async function open(t, lesson, url = `${server.site}index.html`) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 620 }, reducedMotion: 'reduce' });
  const errors = [];
  page.setDefaultTimeout(10_000);
  page.on('pageerror', (error) => errors.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  await settled(page);
  if (lesson) await page.locator('shard-scope').evaluate((figure, scenario) => void (figure.scenario = scenario), lesson);
  await settled(page);
  return page;
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
const words = async (page, selector) => (await page.locator(selector).textContent()).trim();
const place = async (page) => Number(/(\d+) of \d+$/.exec(await words(page, '.lesson .head > span'))[1]) - 1;
const figure = (page, property) => page.locator('shard-scope').evaluate((element, name) => element[name], property);
const servers = async (page) => (await figure(page, 'report')).servers.map((it) => it.name).join('');

async function press(page, ...names) {
  for (const name of names) {
    await button(page, name).click();
    await settled(page);
  }
}

async function type(page, label, text) {
  const field = page.getByLabel(label).and(page.locator('input, textarea'));
  await field.fill(text);
  await field.blur();
  await settled(page);
}

/** The bar says these texts in full, with a figure for each placeholder. Only a hash tag keeps its braces. */
async function assertSays(page, ...texts) {
  const said = await words(page, '.says');
  for (const stretch of texts.filter(Boolean).flatMap((text) => text.split(/\{(?:[^{}]|\{[^{}]*\})*\}/))) {
    assert.ok(said.includes(stretch), `"${said}" lacks "${stretch}"`);
  }
  assert.doesNotMatch(said, /\{(?!user\b)|undefined|NaN/);
  assert.ok(!(await page.locator('.says b').allTextContents()).includes('–'), `a figure is undefined in "${said}"`);
  assert.ok(await page.locator('.says').evaluate((bar) => bar.scrollHeight <= bar.clientHeight + 1), `"${said}" needs scrolling`);
}

/** Answers the question on show, and returns the guess as the verdict should word it. */
async function answer(page, ask) {
  if (!ask.choices) {
    await page.getByLabel('Your guess').fill('37');
    await press(page, 'Reveal');
    return '37%';
  }
  const choice = ask.choices[0].text ?? ask.choices[0];
  await button(page.locator('.ask'), choice).click();
  await settled(page);
  return choice;
}

async function advance(page, step) {
  await press(page, 'Next');
  if (step.ask) await answer(page, step.ask);
}

for (const file of readdirSync(FOLDER)) {
  test(`${file} plays to its end, with every figure filled in and each guess beside its result`, async (t) => {
    const lesson = read(file);
    const page = await open(t, lesson);
    await assertSays(page, lesson.caption);
    for (const [index, step] of lesson.steps.entries()) {
      await press(page, 'Next');
      if (step.ask) {
        await assertSays(page, step.ask.question ?? step.ask);
        assert.equal(await place(page), index, 'the question comes before its step');
        const guess = await answer(page, step.ask);
        const [, guessed, result] = /^Your guess: (.+) Result: (.+)$/.exec(await words(page, '.verdict')) ?? [];
        assert.equal(guessed, guess);
        if (step.ask.choices) assert.ok(step.ask.choices.some((choice) => result.startsWith(choice.text ?? choice)), result);
        else assert.match(result, /^[\d.]+%$/);
      }
      assert.equal(await place(page), index + 1);
      await assertSays(page, step.caption, step.task?.goal);
      assert.equal(await page.locator('.task.done').count(), 0);
    }
    const isLast = file === 'sql-or-nosql.json';
    await press(page, isLast ? 'More lessons' : 'Next lesson');
    if (isLast) return assert.equal(await words(page, 'h1.title'), 'Lessons');
    assert.equal(await place(page), 0);
    assert.notEqual((await figure(page, 'scenario')).title, lesson.title);
  });
}

test('Back undoes a step, and returns to its question with the guess kept', async (t) => {
  const page = await open(t, { ...read('modulo.json'), at: 1 });
  await press(page, 'Next');
  await answer(page, {});
  const verdict = await words(page, '.verdict');
  const { moved, keys } = await figure(page, 'report');
  assert.equal(verdict, `Your guess: 37% Result: ${((100 * moved) / keys).toFixed(1)}%`);
  await press(page, 'Back');
  assert.deepEqual([await place(page), await servers(page)], [1, 'ABC']);
  await press(page, 'Reveal');
  assert.deepEqual([await place(page), await servers(page), await words(page, '.verdict')], [2, 'ABCD', verdict]);
  await press(page, 'Start again', 'Next', 'Next', 'Reveal');
  assert.match(await words(page, '.verdict'), /^Result: [\d.]+%$/, 'no guess is reported where none was made');
});

test('a reader can leave the script, keep its caption, and return', async (t) => {
  const page = await open(t, { ...read('ring.json'), at: 2 });
  const caption = await words(page, '.says');
  assert.equal(await button(page, 'Return to the lesson').count(), 0);
  await press(page, 'Add server', 'Remove C', 'Modulo');
  assert.deepEqual([await servers(page), await words(page, '.says')], ['ABDEF', caption]);
  await press(page, 'Return to the lesson');
  assert.deepEqual([await place(page), await servers(page), (await figure(page, 'scenario')).algorithm], [2, 'ABCDE', 'ring']);
  await press(page, 'Next');
  assert.equal(await place(page), 3);
});

test('a task is ticked when it is achieved, and stays ticked', async (t) => {
  const lesson = read('virtual-nodes.json');
  const page = await open(t, { ...lesson, at: lesson.steps.findIndex((step) => step.task) + 1 });
  await type(page, 'Virtual nodes', '10');
  assert.match(await words(page, '.task'), /^Try it: .* Now: 1\.[1-9]\d×$/);
  await type(page, 'Virtual nodes', '500');
  assert.match(await words(page, '.task'), /^Done: .* Now: 1\.0\d×$/);
  await press(page, 'Next', 'Back');
  assert.match(await words(page, '.task'), /^Done: /);
});

test('present mode has large type and no tabs, and a clicker turns its pages', async (t) => {
  const page = await open(t, read('ring.json'));
  const size = () => page.locator('.says').evaluate((bar) => parseFloat(getComputedStyle(bar).fontSize));
  const usual = await size();
  await press(page, 'Present');
  assert.ok((await size()) > 1.3 * usual);
  assert.equal(await button(page, 'Compare').count(), 0);
  const seen = [];
  for (const key of ['PageDown', 'PageDown', '2', 'PageDown', 'PageUp', 'PageUp', 'PageUp']) {
    await page.keyboard.press(key);
    await settled(page);
    seen.push(`${await place(page)}${(await page.locator('.ask').count()) ? '?' : ''}`);
  }
  assert.deepEqual(seen, ['1', '1?', '1?', '2', '1?', '1', '0']);
  await press(page, 'Stop presenting');
  assert.equal(await size(), usual);
});

test('a clicker works from a field, and goes on into the next lesson while presenting', async (t) => {
  const lesson = read('virtual-nodes.json');
  const page = await open(t, { ...lesson, at: 2 });
  await press(page, 'Present');
  await page.getByLabel('Virtual nodes').focus();
  const asks = lesson.steps.slice(2).filter((step) => step.ask).length;
  for (let turn = 2; turn <= lesson.steps.length + asks; turn++) {
    await page.keyboard.press('PageDown');
    await settled(page);
  }
  assert.equal((await figure(page, 'scenario')).title, read('rendezvous.json').title);
  assert.equal(await button(page, 'Stop presenting').count(), 1);
});

test('an author makes the setup so far the start, and keeps a computed answer through an edit', async (t) => {
  const ask = { question: 'How many give?', measure: 'givers', choices: [{ text: 'One', below: 2 }, 'More'] };
  const steps = [{ rename: { from: 'A', to: 'east' } }, { set: { vnodes: 1 } }, { add: 'C', ask }];
  const page = await open(t, { servers: 2, steps, at: 2 });
  await press(page, 'File', 'Write a lesson…', 'Start from here', '1. + C');
  await type(page, /^Choices/, 'Just one\nMore');
  ask.choices[0].text = 'Just one';
  assert.deepEqual(await figure(page, 'scenario'), { version: 1, vnodes: 1, servers: ['east', 'B'], steps: [{ add: 'C', ask }] });
});

test("each step's link reopens that step", async (t) => {
  const lesson = read('slots.json');
  const [page, other] = await Promise.all([open(t, lesson), open(t)]);
  const state = async (it) => [await place(it), await words(it, '.says .caption'), await figure(it, 'report')];
  for (const step of [...lesson.steps, null]) {
    await other.goto('about:blank');
    await other.goto(page.url());
    await settled(other);
    assert.deepEqual(await state(other), await state(page));
    if (step) await advance(page, step);
  }
  assert.equal(await place(other), lesson.steps.length);
});

test('a lesson file plays in an embed', async (t) => {
  const html = '<script type="module" src="/site/shardscope.js"></script><shard-scope src="/site/lessons/ring.json"></shard-scope>';
  const page = await open(t, null, server.put(html));
  assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
  await press(page, 'Next', 'Next', 'One');
  assert.equal(await words(page, '.verdict'), 'Your guess: One Result: One (1)');
});

test('the first screen invites a newcomer to the Lessons page, which remembers progress', async (t) => {
  const page = await open(t);
  const card = page.locator('.card').first();
  const revisit = async () => {
    await page.goto(`${server.site}index.html`);
    await settled(page);
    await press(page, 'Lessons');
    return words(card, '.state');
  };
  await press(page, 'New to this? Take the short lessons');
  assert.deepEqual((await page.locator('.card strong').allTextContents()).toSorted(), readdirSync(FOLDER).map((file) => read(file).title).toSorted());
  const count = read('hash.json').steps.length + 1;
  assert.equal(await words(card, '.state'), `${count} steps`);
  await card.click();
  await press(page, 'Next', 'Reveal', 'Next');
  assert.equal(await revisit(), `Continue at 3 of ${count}`);
  await card.click();
  await settled(page);
  assert.equal(await place(page), 2);
  for (const step of read('hash.json').steps.slice(2)) await advance(page, step);
  assert.equal(await revisit(), 'Done');
});

test('a teacher writes a lesson in the playground, and its link plays it', async (t) => {
  const page = await open(t, { servers: 3 });
  const act = async (name) => press(page, 'Close', name, 'Captions');
  await press(page, 'File', 'Write a lesson…');
  await type(page, 'Title', 'リング入門');
  await type(page, 'Opening caption', 'サーバーは{servers}台です。');
  await act('Add server');
  await type(page, /^Caption/, '{server:D}が加わり、{moved}のキーが移動しました。');
  await type(page, 'Question to ask first', '何％のキーが移動しますか？');
  await act('Remove A');
  await type(page, /^Caption/, '{server:A}が抜けました。');
  await act('Remove B');
  await press(page, 'Delete step 3', 'Move step 2 earlier', 'Finish and play');
  assert.deepEqual((await figure(page, 'scenario')).steps, [
    { remove: 'A', caption: '{server:A}が抜けました。' },
    { add: 'D', caption: '{server:D}が加わり、{moved}のキーが移動しました。', ask: '何％のキーが移動しますか？' },
  ]);

  const student = await open(t, null, page.url());
  assert.equal(await words(student, '.lesson .head > span'), 'リング入門 · 1 of 3');
  assert.equal(await words(student, '.says'), 'サーバーは3台です。');
  await press(student, 'Next');
  assert.equal(await words(student, '.says'), 'Aが抜けました。');
  await press(student, 'Next');
  assert.equal(await words(student, '.ask .caption'), '何％のキーが移動しますか？');
  await answer(student, {});
  assert.match(await words(student, '.says'), /^Your guess: 37% Result: ([\d.]+%)Dが加わり、\1のキーが移動しました。$/);
});
