// The element's own interface: attributes, properties, events and controls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { article, MOTION, server, simulate, tab } from './user.js';

const STEPS = [{ add: 'E' }, { remove: 'A' }];
const steps = `steps='${JSON.stringify(STEPS)}'`;

const figure = async (t, attributes, options) => (await tab(t, options)).visit(article(`<shard-scope ${attributes}></shard-scope>`));
const set = (user, name, value) => user.figure.evaluate((it, pair) => (it.setAttribute(...pair), it.ready), [name, value]);

test('attributes give the scenario, and the figure follows their changes', async (t) => {
  const user = await figure(t, `algorithm="ring" servers="east,west" vnodes="10" keys='{"pattern":"k%d","count":200}'`);
  const scenario = { servers: ['east', 'west'], vnodes: 10, keys: { pattern: 'k%d', count: 200 } };
  await user.shows(scenario);
  await set(user, 'servers', '5');
  await user.shows({ ...scenario, servers: 5 });
  await set(user, 'algorithm', 'maglev');
  await user.shows({ ...scenario, servers: 5, algorithm: 'maglev' });
  await user.figure.evaluate((it) => it.removeAttribute('algorithm'));
  await user.shows({ ...scenario, servers: 5 });
  await set(user, 'vnodes', 'many');
  await user.reads(user.alert, 'many');
  await set(user, 'vnodes', '3');
  await user.shows({ ...scenario, servers: 5, vnodes: 3 });
  assert.equal(await user.alert.count(), 0);
});

test('src is fetched, attributes override it, and a missing file is named', async (t) => {
  const [first, second] = [{ algorithm: 'slots', servers: 3 }, { algorithm: 'modulo', steps: STEPS }];
  const user = await figure(t, `src="${server.put(JSON.stringify(first))}" keys="50"`);
  await user.shows({ ...first, keys: 50 });
  await set(user, 'src', server.put(JSON.stringify(second)));
  await user.shows({ ...second, keys: 50 });
  await set(user, 'src', 'absent.json');
  await user.reads(user.alert, /absent\.json.*404/);
});

test('a scenario set before the script has loaded is the one that opens', async (t) => {
  const early = '<script>document.querySelector("shard-scope").scenario = { algorithm: "slots", servers: 7 }</script>';
  const user = await (await tab(t)).visit(article(`<shard-scope servers="2"></shard-scope>${early}`));
  await user.shows({ algorithm: 'slots', servers: 7 });
  await user.figure.evaluate((it) => void (it.scenario = { keys: new TextEncoder().encode('a\nb\nc') }));
  await user.shows({ keys: ['a', 'b', 'c'] });
});

test('apply resolves to the Report and fires an event, and a bad step changes nothing', async (t) => {
  const user = await figure(t, '');
  const outcome = await user.figure.evaluate(async (it) => {
    const heard = new Promise((done) => document.addEventListener('shardscope-change', (event) => done(event.detail.report)));
    const report = await it.apply({ add: 'E' });
    const refusal = await it.apply({ remove: 'Z' }).catch((error) => error.message);
    return { reports: [report, await heard, it.report], refusal };
  });
  assert.deepEqual(outcome.reports, Array(3).fill(simulate({ steps: [{ add: 'E' }] })));
  assert.match(outcome.refusal, /Z/);
});

test('controls and view choose what shows', async (t) => {
  const user = await figure(t, 'algorithm="slots" servers="2"');
  const buttons = () => user.figure.getByRole('button').evaluateAll((all) => all.map((it) => it.ariaLabel ?? it.textContent));
  const pictures = () => user.figure.locator('canvas').evaluateAll((all) => all.map((it) => it.dataset.picture));
  assert.deepEqual(await buttons(), ['Remove A', 'Remove B', 'Add server', 'Undo', 'Data']);
  await set(user, 'controls', 'none');
  assert.deepEqual(await buttons(), []);
  await set(user, 'controls', 'add, trace');
  assert.deepEqual([await buttons(), await user.field('Trace a key').count()], [['Add server'], 1]);
  for (const [view, shown] of Object.entries({ rule: ['rule'], bins: ['bins'], both: ['rule', 'bins'] })) {
    await set(user, 'view', view);
    assert.deepEqual(await pictures(), shown);
  }
  await set(user, 'view', 'compare');
  assert.equal((await pictures()).filter((name) => name.startsWith('panel')).length, 3);
  await set(user, 'controls', 'ad');
  await user.reads(user.alert, /(?=.*"ad").*undo/);
});

test('at picks the step, and trace keeps the steps that the reader took', async (t) => {
  const user = await figure(t, `${steps} at="1"`);
  await user.shows({ steps: STEPS.slice(0, 1) });
  await set(user, 'at', '2');
  await user.press('Remove B');
  const scenario = { steps: [...STEPS, { remove: 'B' }] };
  await user.shows(scenario);
  await set(user, 'trace', 'user:42');
  await user.shows(scenario);
  await user.reads(user.figure.locator('.trace'), 'user:42');
  await user.reads(user.figure.locator('.trace .badge'), simulate(scenario, (it) => it.owner('user:42')));
});

test('autoplay goes through the steps once, and the last can be replayed', async (t) => {
  const log = '<script>seen = new Set(); addEventListener("shardscope-change", (event) => seen.add(event.target.scenario.at ?? 2))</script>';
  const user = await (await tab(t, MOTION)).visit(article(`${log}<shard-scope ${steps} autoplay></shard-scope>`));
  await user.button('Replay').waitFor();
  await user.shows({ steps: STEPS });
  assert.deepEqual((await user.page.evaluate(() => [...window.seen])).slice(-2), [1, 2]);
  const changed = await user.figure.evaluate(async (it) => {
    const bins = it.shadowRoot.querySelector('[data-picture=bins]');
    const still = bins.toDataURL();
    it.replay();
    for (let frame = 0; frame < 60 && bins.toDataURL() === still; frame++) await new Promise(requestAnimationFrame);
    return bins.toDataURL() !== still;
  });
  assert.ok(changed);
});

test('Open leads to the same scenario in the playground', async (t) => {
  const user = await figure(t, 'algorithm="rendezvous" servers="3"');
  await user.press('Add server');
  await user.visit(await user.figure.getByRole('link', { name: 'Open' }).getAttribute('href'));
  await user.shows({ algorithm: 'rendezvous', servers: 3, steps: [{ add: 'D' }] });
  assert.equal(await user.button('Share').count(), 1);
});

test('one mistyped figure shows its error, and the others carry on', async (t) => {
  const user = await (await tab(t)).visit(article('<shard-scope algorithm="rign"></shard-scope><shard-scope servers="3"></shard-scope>'));
  await user.reads(user.alert, /ring.*rign/);
  const other = user.page.locator('shard-scope').last();
  await other.getByRole('button', { name: 'Add server' }).click();
  await user.shows({ servers: 3, steps: [{ add: 'D' }] }, other);
});

test('a figure that is moved or put back keeps the steps that the reader took', async (t) => {
  const user = await figure(t, '');
  await user.press('Add server');
  await user.figure.evaluate(async (it) => {
    it.remove();
    await new Promise(requestAnimationFrame);
    document.body.append(it);
  });
  await user.press('Remove A');
  await user.shows({ steps: STEPS });
});

const MANY = Array.from({ length: 20_000 }, (_, index) => `鍵 ${index}`);

test('a figure with a long list of keys is put back whole, under the attributes that changed meanwhile', async (t) => {
  const user = await figure(t, '');
  const keys = { list: MANY, bytes: MANY.map((_, index) => index / 2) };
  const early = await user.figure.evaluate((it, given) => ((it.scenario = { keys: given }), it.scenario), keys);
  assert.deepEqual(early, { keys });
  await user.figure.evaluate((it) => it.ready);
  await user.press('Add server');
  const [report, away] = await user.figure.evaluate(async (it) => {
    await it.ready;
    it.remove();
    await new Promise(requestAnimationFrame);
    const seen = [it.report, it.scenario];
    it.setAttribute('vnodes', '7');
    document.body.append(it);
    return seen;
  });
  assert.deepEqual([report, away], [null, { version: 1, keys, steps: [{ add: 'E' }] }]);
  await user.press('Remove A');
  await user.shows({ keys, vnodes: 7, steps: STEPS });
});

test('long lists of keys are read back as they were, however they came, and as copies', async (t) => {
  const user = await figure(t, '');
  const [others, sizes] = [MANY.map((key) => `${key}!`), MANY.map((_, index) => index)];
  const seen = await user.figure.evaluate(async (it, [many, later, bytes]) => {
    const read = [];
    for (const keys of [many, [...many, many[0]], new TextEncoder().encode(many.join('\n')), { list: many }, { list: many, bytes }]) {
      it.scenario = { keys, steps: [{ add: 'E' }, { set: { keys: later } }] };
      await it.ready;
      const first = it.scenario;
      (first.keys.list ?? first.keys).fill('changed');
      first.steps[1].set.keys = 5;
      read.push([it.scenario, first.steps[1].set.keys]);
    }
    // Their keys are first read once the figure has moved on.
    it.scenario = {};
    await it.ready;
    return structuredClone(read);
  }, [MANY, others, sizes]);
  const steps = [{ add: 'E' }, { set: { keys: others } }];
  assert.deepEqual(seen, [MANY, MANY, MANY, MANY, { list: MANY, bytes: sizes }].map((keys) => [{ version: 1, keys, steps }, 5]));
});

/** A figure with so many keys that it gives them back as views. The page has them as `keys`, with their `sizes`. */
async function crowded(t) {
  const user = await figure(t, '');
  await user.figure.evaluate(async (it) => {
    window.keys = Array.from({ length: 100_001 }, (_, index) => `鍵 "${index}"`);
    window.sizes = window.keys.map((_, index) => index / 2);
    it.scenario = { keys: { list: window.keys, bytes: window.sizes }, steps: [{ add: 'E' }] };
    await it.ready;
  });
  return user;
}

test('a view of very many keys behaves as the array that it stands for, also once the figure has moved on', async (t) => {
  const user = await crowded(t);
  const differing = await user.figure.evaluate(async (it) => {
    const uses = [
      (list) => [Array.isArray(list), list instanceof Array, list.length, list[0], list[255], list[256], list.at(-1), list[7]],
      (list) => ['', ' 1', '01', '-1', '1.5', '1e3', 100_000, 100_001].map((name) => [name in list, Object.hasOwn(list, name), list[name]]),
      (list) => [list, [...list], list.slice(250, 520), list.concat(1), list.indexOf(list[70_000])],
      (list) => [0, 'length', 'map'].map((name) => Object.getOwnPropertyDescriptor(list, name)),
      (list) => Object.keys(list),
      (list) => Array.from(list, (item, index) => (index === 9 && list.splice(10, 5), item)),
      (list) => [list.push('new'), list],
      (list) => [(list[300] = 'new'), delete list[5], list],
      (list) => [(list.length = 3), list[4], list],
      (list) => [list.reverse().slice(0, 3), Object.isFrozen(Object.freeze(list))],
    ];
    const read = uses.map(() => it.scenario.keys);
    it.scenario = {};
    await it.ready;
    const isSame = (use, view, array) => JSON.stringify(use(view)) === JSON.stringify(use([...array]));
    return uses.filter((use, index) => !isSame(use, read[index].list, window.keys) || !isSame(use, read[index].bytes, window.sizes)).map(String);
  });
  assert.deepEqual(differing, []);
});

test('views can be given back, whole, in part or changed, and later changes to them are not seen', async (t) => {
  const user = await crowded(t);
  const differing = await user.figure.evaluate(async (it) => {
    const edits = [
      (keys) => keys,
      (keys) => keys.list,
      (keys) => ({ list: keys.list, requests: keys.bytes }),
      (keys) => ({ ...keys, requests: window.sizes }),
      (keys) => (keys.list.push('new'), keys.list),
    ];
    const other = document.body.appendChild(document.createElement('shard-scope'));
    const outcome = async (keys) => {
      other.scenario = { keys, steps: [{ add: 'E' }] };
      const early = other.scenario;
      (keys.list ?? keys)[0] = 'late';
      await other.ready;
      return JSON.stringify([early, other.scenario, other.report]);
    };
    const found = [];
    for (const edit of edits) {
      const expected = await outcome(edit({ list: [...window.keys], bytes: window.sizes }));
      if ((await outcome(edit(it.scenario.keys))) !== expected) found.push(String(edit));
    }
    return found;
  });
  assert.deepEqual(differing, []);

  const seen = await user.figure.evaluate(async (it) => {
    const { Simulation } = await import(document.querySelector('script[type=module]').src);
    const { keys } = it.scenario;
    const swapped = await it.apply({ set: { keys: { list: keys.bytes, bytes: keys.list } } }).catch((error) => error.message);
    return [new Simulation(it.scenario).report.keys, (await it.apply({ set: { keys: keys.list } })).keys, swapped];
  });
  assert.deepEqual(seen.slice(0, 2), [100_001, 100_001]);
  assert.match(seen[2], /bytes must be a finite number/);
});

test('a figure is put back at the same step, however many keys it lists', async (t) => {
  const user = await figure(t, '');
  for (const keys of [MANY.slice(0, 20), MANY]) {
    await user.figure.evaluate(async (it, scenario) => {
      it.scenario = scenario;
      await it.ready;
      it.remove();
      await new Promise(requestAnimationFrame);
      it.setAttribute('steps', '[{"add":"X"},{"add":"Y"},{"add":"Z"}]');
      document.body.append(it);
    }, { keys, steps: STEPS, at: 1 });
    await user.shows({ keys, steps: [{ add: 'X' }] });
  }
});

test('on a slow machine, a first opening that takes several tasks is drawn whole once it is ready', async (t) => {
  const pictures = async (rate) => {
    const { page } = await tab(t);
    await page.goto(article(''));
    await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate });
    return page.evaluate(async (scenario) => {
      const made = Object.assign(document.createElement('shard-scope'), { scenario });
      await document.body.appendChild(made).ready;
      return [...made.shadowRoot.querySelectorAll('canvas')].map((it) => it.hasAttribute('width') && it.toDataURL());
    }, { keys: 5000, steps: STEPS });
  };
  const quick = await pictures(1);
  assert.deepEqual(quick.map(Boolean), [true, true]);
  assert.deepEqual((await pictures(10)).map((picture, index) => picture === quick[index]), [true, true]);
});
