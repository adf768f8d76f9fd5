// The playground's pictures, timeline and settings.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { watchRehearsal } from './rig.js';
import { eventually, fragment, MOTION, names, percent, playground, server, simulate, tab } from './user.js';

const ADD = [{ add: 'E' }];
const TABLES = ['modulo', 'rendezvous'];

for (const algorithm of ['modulo', 'ring', 'rendezvous', 'slots', 'jump', 'maglev', 'ranges']) {
  test(`${algorithm}: a server is added, undone, redone, paused, scrubbed and reset`, async (t) => {
    const user = await playground(t, { algorithm }, MOTION);
    await user.shows({ algorithm });
    await user.reads(user.headline, 'Add server');

    await user.press('Add server');
    const report = await user.shows({ algorithm, steps: ADD });
    await user.reads(user.headline, new RegExp(`^${percent(report.moved / 600)} of keys moved`));
    await user.press('Undo');
    await user.shows({ algorithm });
    await user.choose('Speed', '0.25');
    await user.press('Redo');
    await user.shows({ algorithm, steps: ADD });

    // Pause is pressed from inside the page, so that a slow machine can't miss the animation.
    const playing = await user.figure.evaluate(async ({ shadowRoot }) => {
      const [play, slider, bins] = ['.play', '.scrub input', '[data-picture=bins]'].map((it) => shadowRoot.querySelector(it));
      const seen = new Set();
      for (let frame = 0; frame < 600 && seen.size < 3; frame++) {
        if (play.textContent !== 'Pause') play.click();
        await new Promise(requestAnimationFrame);
        if (slider.value > 0 && slider.value < 1) seen.add(bins.toDataURL());
      }
      play.click();
      return seen.size;
    });
    assert.equal(playing, 3, 'the bins change from frame to frame');
    await user.button('Play').waitFor();
    const held = async () => [await user.pixels('bins'), await user.slider('Timeline').inputValue()];
    assert.deepEqual(await held(), await held(), 'a paused change stands still');

    const rule = () => (TABLES.includes(algorithm) ? user.figure.locator('.scroller').innerHTML() : user.pixels('rule'));
    const [bins, rules] = [new Set(), new Set()];
    for (const place of ['0', '0.3', '1']) {
      await user.slider('Timeline').fill(place);
      await user.shows({ algorithm, steps: place === '0' ? [] : ADD });
      bins.add(await user.pixels('bins'));
      rules.add(await rule());
    }
    assert.deepEqual([bins.size, rules.size], [3, 3], 'midway is neither the start nor the end');

    await user.press('Reset');
    await user.shows({ algorithm });
    assert.deepEqual((await user.scenario()).steps ?? [], []);
  });
}

test('with reduced motion, a change is drawn whole in its first frame', async (t) => {
  const user = await playground(t);
  const place = await user.figure.evaluate(async (figure) => {
    await figure.apply({ add: 'E' });
    return figure.shadowRoot.querySelector('.scrub input').value;
  });
  assert.equal(place, '1');
  assert.equal(await user.button('Pause').count(), 0);
  assert.equal(await user.pixels('bins'), await user.pixels('bins'));
});

test("on a slow machine, a click's new table follows its first frame by itself, and is there once the figure is ready", async (t) => {
  const user = await playground(t, { steps: ADD });
  await (await user.page.context().newCDPSession(user.page)).send('Emulation.setCPUThrottlingRate', { rate: 6 });
  const rowsOnceReady = await user.figure.evaluate(async (figure) => {
    [...figure.shadowRoot.querySelectorAll('button')].find((it) => it.textContent.startsWith('Rendezvous')).click();
    await figure.ready;
    return figure.shadowRoot.querySelectorAll('.scroller tbody tr').length;
  });
  assert.ok(rowsOnceReady > 5, `${rowsOnceReady} rows`);
  const [title, rows] = await user.figure.evaluate(async (figure) => {
    const all = (selector) => [...figure.shadowRoot.querySelectorAll(selector)];
    const click = (name) => all('button').find((it) => it.textContent === name).click();
    click('Ring');
    await figure.ready;
    click('Modulo');
    await new Promise((done) => figure.addEventListener('shardscope-change', done, { once: true }));
    const first = all('h1')[0].textContent;
    for (let frame = 0; frame < 60 && all('.scroller tbody tr').length === 0; frame++) await new Promise(requestAnimationFrame);
    return [first, all('.scroller tbody tr').length];
  });
  const { moved, keys } = simulate({ algorithm: 'modulo', steps: ADD });
  assert.ok(title.startsWith(((100 * moved) / keys).toFixed(1)), title);
  assert.equal(rows, rowsOnceReady);
});

test('on a slow machine, pictures that were put off catch up by themselves', async (t) => {
  const user = await tab(t);
  // The rehearsal asks for frames of its own.
  const rehearsed = await watchRehearsal(user.page);
  await user.visit(`${server.site}index.html#${fragment({ view: 'compare', steps: ADD })}`);
  await rehearsed();
  const pictures = () => user.figure.evaluate((figure) => [...figure.shadowRoot.querySelectorAll('canvas')].map((it) => it.toDataURL()));
  await user.figure.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await user.figure.evaluate((figure) => figure.ready);
  const light = await pictures();
  await (await user.page.context().newCDPSession(user.page)).send('Emulation.setCPUThrottlingRate', { rate: 6 });
  // Nothing here reads `ready`, which would have everything drawn at once.
  const clicking = (name) => user.figure.evaluate(async (figure, wanted) => {
    [...figure.shadowRoot.querySelectorAll('button')].find((it) => (it.ariaLabel ?? it.textContent) === wanted).click();
    for (let frame = 0; frame < 10 || figure.shadowRoot.querySelector('[aria-busy=true]'); frame++) await new Promise(requestAnimationFrame);
  }, name);
  const alike = async () => (await pictures()).map((picture, index) => picture === light[index]);
  await clicking('Use the dark theme');
  await eventually(async () => assert.deepEqual(await alike(), light.map(() => false)));
  await clicking('Ring');
  await clicking('Use the light theme');
  await clicking('Compare');
  await eventually(async () => assert.deepEqual(await alike(), light.map(() => true)));
  await user.frames(20);
  assert.ok(light.length > 3, 'there are charts below the panels');
  const framesAskedFor = await user.page.evaluate(async () => {
    const ask = requestAnimationFrame.bind(window);
    let count = 0;
    window.requestAnimationFrame = (then) => (count++, ask(then));
    for (let frame = 0; frame < 5; frame++) await new Promise(ask);
    return count;
  });
  assert.equal(framesAskedFor, 0);

  await clicking('Labs');
  await clicking('Inside a Valkey cluster');
  await user.page.waitForFunction(() => document.querySelector('shard-scope').scenario.title === 'Inside a Valkey cluster');
});

test('a long save ends while there are charts below the fold', async (t) => {
  const user = await playground(t, {});
  await user.figure.evaluate(async (figure) => {
    figure.scenario = { view: 'compare', keys: Array.from({ length: 100_000 }, (_, index) => `k${index}`) };
    await figure.ready;
    while (figure.shadowRoot.querySelector('[aria-busy=true]')) await new Promise(requestAnimationFrame);
  });
  await user.press('File');
  const saving = user.page.waitForEvent('download');
  await user.page.getByRole('button', { name: 'Save file' }).click();
  assert.match((await saving).suggestedFilename(), /\.json$/);
});

test('a chart that is scrolled to is drawn while its figures are still being measured', async (t) => {
  const user = await playground(t, { keys: 300_000, servers: 100, steps: [{ add: 'new' }] });
  // Nothing here reads `ready`, which would have every chart drawn at once.
  const seen = await user.figure.evaluate(async ({ shadowRoot }) => {
    const find = (selector) => shadowRoot.querySelector(selector);
    const nextFrame = () => new Promise(requestAnimationFrame);
    [...shadowRoot.querySelectorAll('button')].find((it) => it.textContent === 'Compare').click();
    while (!find('.chart canvas')) await nextFrame();
    for (let frame = 0; frame < 10; frame++) await nextFrame();
    const chart = find('.chart:last-child canvas');
    const isDrawn = () => chart.getContext('2d').getImageData(0, 0, chart.width, chart.height).data.some(Boolean);
    const wasDrawn = isDrawn();
    chart.scrollIntoView();
    for (let frame = 0; frame < 3; frame++) await nextFrame();
    return { wasDrawn, isDrawn: isDrawn(), isMeasuring: Boolean(find('[aria-busy=true]')) };
  });
  assert.deepEqual(seen, { wasDrawn: false, isDrawn: true, isMeasuring: true });
});

test('input on every frame stops neither the animation nor the table', async (t) => {
  const user = await playground(t, { algorithm: 'modulo' }, MOTION);
  const [places, headings] = await user.figure.evaluate(async (figure) => {
    const find = (selector) => figure.shadowRoot.querySelector(selector);
    const watch = async (act, read) => {
      const seen = new Set();
      for (let frame = 0; frame < 60 && seen.size <= 3; frame++) {
        act(frame);
        await new Promise(requestAnimationFrame);
        seen.add(read());
      }
      return seen.size;
    };
    await figure.apply({ add: 'E' });
    return [
      await watch((frame) => figure.setAttribute('trace', `user:${frame}`), () => find('.scrub input').value),
      await watch(() => find('.add').click(), () => find('.scroller thead').textContent),
    ];
  });
  assert.ok(places > 3 && headings > 3, `${places} places and ${headings} headings`);
});

test('the pictures keep their size, whether the headline takes one line or two', async (t) => {
  const user = await playground(t);
  await user.page.setViewportSize({ width: 1120, height: 620 });
  const [boxes, lines] = [new Set(), new Set()];
  for (const label of ['Add server', 'Add server', 'Add server', 'Remove C']) {
    await user.press(label);
    boxes.add(JSON.stringify(await user.canvas('rule').boundingBox()));
    lines.add((await user.figure.locator('.words p').boundingBox()).height);
  }
  assert.deepEqual([boxes.size, lines.size], [1, 2]);
});

test('a typed key is traced through the arithmetic, with its hash tag lit', async (t) => {
  const user = await playground(t, { algorithm: 'slots' });
  const trace = user.figure.locator('.trace ol');
  await user.field('Trace a key').fill('');
  await user.field('Trace a key').pressSequentially('{foo}:cart');
  // CLUSTER KEYSLOT foo is 12182, in the third quarter of the slots.
  await user.reads(trace, /12,?182/);
  await user.reads(trace.locator('mark'), 'foo');
  await user.reads(trace.locator('.badge'), /^C$/);
  assert.equal(await user.field('Trace a key').inputValue(), '{foo}:cart');
});

test('a clicked dot is traced to the server whose bin it is in', async (t) => {
  const user = await playground(t);
  const [bins, row] = await Promise.all([user.canvas('bins').boundingBox(), user.button('Remove B').boundingBox()]);
  await user.page.mouse.click(bins.x + 90, row.y + row.height / 2);
  const key = await eventually(async () => (await user.scenario()).trace ?? assert.fail('no key is traced'));
  assert.equal(simulate({}, (it) => it.owner(key)), 'B');
  await user.reads(user.figure.locator('.trace .badge'), /^B$/);
});

test('the ring zooms in, turns, and zooms back out', async (t) => {
  const user = await playground(t, { vnodes: 200 });
  const seen = [await user.pixels('rule')];
  for (const label of ['Zoom in', 'Turn clockwise', 'Zoom out']) {
    await user.press(label);
    seen.push(await user.pixels('rule'));
  }
  assert.equal(new Set(seen.slice(0, 3)).size, 3);
  assert.equal(seen[3], seen[0]);
  assert.ok(await user.button('Zoom out').isDisabled());
});

test('the weight table holds only the rows in view, and marks winner and runner-up', async (t) => {
  const scenario = { algorithm: 'rendezvous', keys: 50_000 };
  const user = await playground(t, scenario);
  const check = (rows) => {
    assert.ok(rows.length > 5 && rows.length < 40, `${rows.length} rows`);
    const copies = simulate({ ...scenario, keys: 0, replicas: 1 }, (it) => rows.map(([key]) => it.copies(key)));
    const marked = (row, mark) => ' ABCD'[row.findIndex((cell) => cell.endsWith(mark))];
    assert.deepEqual(rows.map((row) => [marked(row, 'winner'), marked(row, 'runner-up')]), copies);
    assert.deepEqual(rows.map((row) => row.at(-1)), copies.map(([owner]) => owner));
  };
  check(await user.rows('HRW weights'));

  await user.figure.locator('.scroller').hover();
  await user.page.mouse.wheel(0, 10_000_000);
  await user.press('user:49999');
  check(await user.rows('HRW weights'));
  assert.equal(await user.field('Trace a key').inputValue(), 'user:49999');

  await user.press('Add server');
  await user.figure.getByLabel('Moved only').check();
  const moves = simulate({ ...scenario, steps: ADD }, (it) => it.moves());
  await user.reads(user.figure.locator('.place'), `of ${moves.length.toLocaleString('en')}`);
  await eventually(async () => {
    const rows = (await user.rows('HRW weights')).slice(0, 5).map((row) => [row[0], row.at(-1)]);
    assert.deepEqual(rows, moves.slice(0, 5).map(({ key, from, to }) => [key, `${from} → ${to}`]));
  });
});

test('servers are renamed, weighted and marked down, and every algorithm replays those steps', async (t) => {
  const user = await playground(t);
  const steps = [];
  const took = (step) => user.shows({ steps: (steps.push(step), steps) });
  await user.press('Settings');
  await user.enter('Name of A', 'east');
  await took({ rename: { from: 'A', to: 'east' } });
  await user.enter('Capacity of B', '2.5');
  await took({ update: { name: 'B', weight: 2.5 } });
  await user.press('Mark down C');
  assert.equal((await took({ update: { name: 'C', down: true } })).servers[2].keys, 0);
  await user.press('Bring back C');
  await took({ update: { name: 'C', down: false } });
  await user.choose('Hash', 'md5');
  await took({ set: { hash: 'md5' } });
  await user.press('Close', 'Remove D');
  await took({ remove: 'D' });

  const tabs = { modulo: ['Modulo'], rendezvous: ['Rendezvous (HRW)'], slots: ['Slots'], maglev: ['More', 'Maglev'] };
  for (const [algorithm, path] of Object.entries(tabs)) {
    await user.press(...path);
    await user.shows({ algorithm, steps });
    assert.deepEqual((await user.scenario()).steps, steps);
  }
});

test('one drag of a slider is one step, and the next drag another', async (t) => {
  const user = await playground(t);
  await user.press('Settings');
  const slider = await user.slider('Virtual nodes slider').boundingBox();
  const drag = async (from, to) => {
    await user.page.mouse.move(slider.x + slider.width * from, slider.y + slider.height / 2);
    await user.page.mouse.down();
    await user.page.mouse.move(slider.x + slider.width * to, slider.y + slider.height / 2, { steps: 8 });
    await user.page.mouse.up();
  };
  await drag(0.4, 1);
  await user.shows({ steps: [{ set: { vnodes: 1000 } }] });
  await drag(0.9, 0);
  await eventually(async () => assert.deepEqual((await user.scenario()).steps, [{ set: { vnodes: 1000 } }, { set: { vnodes: 1 } }]));
});

test('removing the last server leaves the keys unowned, until one is added', async (t) => {
  const user = await playground(t, { servers: 1 });
  await user.press('Remove A');
  const report = await user.shows({ servers: 1, steps: [{ remove: 'A' }] });
  assert.deepEqual([report.servers, report.unavailable], [[], 600]);
  await user.reads(user.headline, /no server|unowned|no owner/i);
  await user.press('Add server');
  await eventually(async () => assert.deepEqual((await user.report()).servers.map((it) => it.keys), [600]));
});

test('a long job shows its progress, and Cancel leaves the scenario as it was', async (t) => {
  const scenario = { algorithm: 'rendezvous', servers: 200 };
  const user = await playground(t, scenario);
  await user.enter('Keys', '10,000,000');
  await user.figure.getByRole('progressbar').waitFor();
  await user.press('Cancel');
  await user.figure.getByRole('progressbar').waitFor({ state: 'detached' });
  await user.shows(scenario);
  await user.press('Add server');
  await eventually(async () => assert.equal((await user.report()).servers.length, 201));
});

test('the keyboard alone adds, steps, uses a menu and edits a server', async (t) => {
  const user = await playground(t);
  const { keyboard } = user.page;
  const hasFocus = (control) => control.evaluate((it) => it.matches(':focus-visible'));
  const reach = async (control, key = 'Tab') => {
    for (let presses = 0; !(await hasFocus(control)); presses++) {
      assert.ok(presses < 50, `${key} never reaches ${control}`);
      await keyboard.press(key);
    }
  };
  await reach(user.button('More'));
  await keyboard.press('Enter');
  await reach(user.button('Jump'));
  await keyboard.press('Space');
  await user.shows({ algorithm: 'jump' });
  await reach(user.button('Add server'));
  await keyboard.press('Enter');
  await user.shows({ algorithm: 'jump', steps: ADD });
  await reach(user.slider('Timeline'));
  await keyboard.press('ArrowLeft');
  await user.shows({ algorithm: 'jump' });
  await keyboard.press('ArrowRight');
  await user.shows({ algorithm: 'jump', steps: ADD });

  await reach(user.button('Settings'), 'Shift+Tab');
  await keyboard.press('Enter');
  await reach(user.field('Name of A'));
  await keyboard.type('east\n');
  await eventually(async () => assert.deepEqual(names(await user.report()), ['east', 'B', 'C', 'D', 'E']));
  await keyboard.press('Escape');
  await user.figure.getByRole('dialog').waitFor({ state: 'detached' });
  assert.ok(await hasFocus(user.button('Settings')), 'the focus returns to what opened the sheet');
});

test('the rehearsal for first clicks leaves no trace', async (t) => {
  const { page } = await playground(t, { algorithm: 'jump' }, MOTION);
  await page.addInitScript(() => {
    window.sources = new Set();
    addEventListener('shardscope-change', (event) => sources.add(event.target.localName));
  });
  const rehearsed = await watchRehearsal(page);
  const url = page.url();
  await page.reload();
  await rehearsed();
  const left = await page.evaluate(() => [[...sources], document.querySelector('shard-scope').scenario.steps ?? [], localStorage.length, document.activeElement.localName]);
  assert.deepEqual(left, [['shard-scope'], [], 0, 'body']);
  assert.equal(page.url(), url);
});
