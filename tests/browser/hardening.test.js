// The playground under a restless user, at its limits, and after a fault of its own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { article, eventually, MOTION, playground, server, simulate, tab } from './user.js';

/** Runs in the page: works `count` controls chosen at random, and returns the generator's state and what it did. */
async function wander(figure, [seed, count]) {
  let state = seed;
  const pick = (list) => list[Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * list.length)];
  const places = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6];
  const typed = ['0', '1', '2', '3', '17', '0.5', '-1', '', 'A', 'east', '1e99', 'GET foo', '0-99', '{a}b', 'é😀'];
  // These leave the page, or wait on the browser's own dialogs.
  const leaves = /…$|^(Copy|Save|Present|PNG|SVG|CSV|Animated|HTML|Scenario file|JSON|Slot plan|Commands)/;
  const name = (it) => it.ariaLabel ?? (it.labels?.[0] ?? it).textContent.slice(0, 40);
  const done = [];
  while (done.length < count) {
    if (!figure.report) throw new Error(`the figure stopped after ${done.join('; ')}: ${figure.shadowRoot.textContent}`);
    const kind = pick(['button', 'button', '.toolbar button, .timeline button, .remove', '.body button, summary', 'input', 'select', 'canvas']);
    const control = pick([...figure.shadowRoot.querySelectorAll(kind)].filter((it) => !it.disabled && (name(it) === 'Write a lesson…' || !leaves.test(name(it)))));
    if (!control) continue;
    if (kind === 'canvas') {
      const { x, y, width, height } = control.getBoundingClientRect();
      const at = { clientX: x + width * pick(places), clientY: y + height * pick(places), bubbles: true, composed: true };
      for (const type of ['pointermove', 'click']) control.dispatchEvent(new PointerEvent(type, at));
    } else if (control.matches('select, input:not([type=checkbox])')) {
      control.value = control.options ? pick(control.options).value : control.type === 'range' ? control.max * pick(places) : pick(typed);
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    } else {
      control.click();
    }
    done.push(`${name(control)} ${control.value ?? ''}`);
    await new Promise((next) => (done.length % 6 ? next() : requestAnimationFrame(next)));
  }
  return { state, done };
}

test('a random walk of 1,000 actions raises no error, and keeps the Report true to its scenario', async (t) => {
  const user = await playground(t, {}, MOTION);
  user.page.on('dialog', (dialog) => dialog.accept());
  let seed = Number(process.env.SEED) || 20_240_229;
  for (let round = 0; round < 20; round++) {
    await user.page.setViewportSize({ width: 320 + (seed % 960), height: 400 + (seed % 320) });
    await user.page.emulateMedia({ colorScheme: round % 2 ? 'dark' : 'light' });
    const { state, done } = await user.figure.evaluate(wander, [seed, 48]);
    seed = state;
    const { scenario, report } = await user.figure.evaluate((it) => ({ scenario: it.scenario, report: it.report }));
    const past = { ...scenario, steps: scenario.steps?.slice(0, scenario.at) };
    assert.deepEqual(report, simulate(past), `${JSON.stringify(scenario)} after ${done.join('; ')}`);
  }
});

test('a pointer that moves between a change and its render draws no old picture of the new state', async (t) => {
  const user = await playground(t, { view: 'traffic', traffic: { reads: 1000, skew: 1 } });
  await user.figure.evaluate(async ({ shadowRoot }) => {
    const keys = [...shadowRoot.querySelectorAll('.toolbar input')].find((it) => it.labels[0].textContent === 'Keys');
    keys.value = '0';
    keys.dispatchEvent(new Event('change', { bubbles: true }));
    shadowRoot.querySelector('[data-picture=view]').dispatchEvent(new PointerEvent('pointermove', { bubbles: true }));
  });
  assert.equal(await user.figure.evaluate((it) => it.ready.then(() => it.report?.keys)), 0);
});

test('a link with the most keys, servers and steps can be cancelled', async (t) => {
  const steps = Array.from({ length: 1000 }, (_, index) => (index % 2 ? { add: 'A' } : { remove: 'A' }));
  for (const fields of ['algorithm=ring&vnodes=2000&keys=10000000', 'algorithm=rendezvous&keys=1000000', 'algorithm=slots&keys=10000000']) {
    const user = await tab(t);
    // Cancel is pressed from inside the page, so that a fast machine can't finish first.
    await user.page.addInitScript(() => {
      const watch = () => {
        const cancel = document.querySelector('shard-scope')?.shadowRoot?.querySelector('.progress button');
        if (!cancel) return requestAnimationFrame(watch);
        cancel.click();
        window.cancelled = true;
      };
      watch();
    });
    await user.page.goto(`${server.site}index.html#servers=2000&${fields}&steps=${JSON.stringify(steps)}`);
    await user.page.waitForFunction(() => window.cancelled);
    await user.press('Add server');
    await user.shows({ steps: [{ add: 'E' }] });
    await user.page.close();
  }
});

test('the site asks nothing of another origin', async (t) => {
  const user = await playground(t);
  await user.press('Add server', 'Compare', 'Labs', 'ElastiCache', 'Your cluster', 'Close', 'Share');
  for (const label of ['PNG', 'HTML page']) await user.download(label);
  await user.press('Close', 'Lessons');
  await user.visit(`${server.site}embed.html`);
  assert.ok(user.requests.some((url) => url.endsWith('.wasm')));
  assert.deepEqual(user.requests.filter((url) => new URL(url).origin !== server.origin), []);
});

test('after a panic, each figure says so and offers its scenario', async (t) => {
  const user = await (await tab(t)).visit(article('<shard-scope servers="3"></shard-scope><shard-scope servers="5"></shard-scope>'));
  // No input is known to cause a panic, so the DOM is made to refuse one insertion, on which Yew panics.
  await user.figure.evaluate((figure) => {
    const real = Object.getOwnPropertyDescriptors(Node.prototype);
    Node.prototype.insertBefore = Node.prototype.appendChild = () => {
      Object.defineProperties(Node.prototype, { insertBefore: real.insertBefore, appendChild: real.appendChild });
      throw new Error('refused');
    };
    figure.shadowRoot.querySelector('.add').click();
  });
  for (const [index, servers] of [3, 5].entries()) {
    const figure = user.page.locator('shard-scope').nth(index);
    await user.reads(figure.getByRole('alert'), 'fault of its own');
    const offered = JSON.parse(await figure.getByRole('textbox', { name: 'Scenario' }).inputValue());
    assert.deepEqual(simulate({ ...offered, steps: [] }), simulate({ servers }));
  }
  await eventually(() => assert.match(user.errors.splice(0).join(), /unreachable/));
});

test('a figure at the edge of what the lean build opens still takes a click', async (t) => {
  const user = await (await tab(t)).visit(article('<shard-scope keys="25000"></shard-scope>'));
  await user.press('Add server');
  await user.shows({ keys: 25_000, steps: [{ add: 'E' }] });
});
