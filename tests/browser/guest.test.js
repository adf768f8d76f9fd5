// A figure is a good guest: it looks like its host, and costs and disturbs it as little as it can.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { DIST, settled } from './rig.js';
import { article, eventually, MOTION, server, tab } from './user.js';

const FIGURE = '<shard-scope></shard-scope>';
const style = (user, property) => user.figure.locator('.scope').evaluate((it, name) => getComputedStyle(it)[name], property);
const wears = (user, scheme) => eventually(async () => assert.equal(await style(user, 'colorScheme'), scheme));

test("it follows the host's theme as that changes, unless it is given one", async (t) => {
  const css = '<style>:root { color-scheme: light dark } .night { background: #111; color: #eee }</style>';
  const user = await (await tab(t)).visit(article(css + FIGURE));
  await wears(user, 'light');
  const light = await user.pixels('rule');
  await user.page.evaluate(() => document.body.classList.add('night'));
  await wears(user, 'dark');
  assert.notEqual(await user.pixels('rule'), light);
  await user.page.evaluate(() => document.body.classList.remove('night'));
  await wears(user, 'light');
  await user.page.emulateMedia({ colorScheme: 'dark' });
  await wears(user, 'dark');
  await user.figure.evaluate((it) => it.setAttribute('theme', 'light'));
  await wears(user, 'light');
});

test("a new theme doesn't wait for a scenario that is still on its way", async (t) => {
  const user = await (await tab(t)).visit(article(FIGURE));
  await user.page.route('**/slow.json', () => {});
  await user.figure.evaluate((it) => it.setAttribute('src', 'slow.json'));
  await user.figure.evaluate((it) => it.setAttribute('theme', 'dark'));
  await wears(user, 'dark');
});

test('custom properties set its colours, font and height', async (t) => {
  const properties = '--shardscope-background: #fdf6e3; --shardscope-text: #002b36; --shardscope-font: serif; --shardscope-height: 500px';
  const user = await (await tab(t)).visit(article(`<div style="${properties}">${FIGURE}</div>`));
  assert.deepEqual([await style(user, 'backgroundColor'), await style(user, 'color')], ['rgb(253, 246, 227)', 'rgb(0, 43, 54)']);
  assert.match(await style(user, 'fontFamily'), /^serif/);
  assert.equal((await user.figure.boundingBox()).height, 500);
  const hasMagenta = () =>
    user.canvas('bins').evaluate((it) => new Uint32Array(it.getContext('2d').getImageData(0, 0, it.width, it.height).data.buffer).includes(0xffff00ff));
  assert.equal(await hasMagenta(), false);
  await user.page.evaluate(() => document.body.style.setProperty('--shardscope-server-1', '#f0f'));
  await eventually(async () => assert.ok(await hasMagenta()));
});

test('it fits 320 px, with every control inside it', async (t) => {
  const user = await (await tab(t, { viewport: { width: 320, height: 640 } })).visit(article(`<style>body { margin: 0 }</style>${FIGURE}`));
  for (const algorithm of ['ring', 'modulo', 'rendezvous', 'slots', 'jump', 'maglev', 'ranges']) {
    await user.load({ algorithm, steps: [{ add: 'E' }] });
    const outside = await user.figure.evaluate((figure) => {
      const { right, bottom } = figure.getBoundingClientRect();
      const pokes = (box) => box.left < 0 || box.right > right || box.bottom > bottom;
      return [...figure.shadowRoot.querySelectorAll('button, a, canvas')].filter((it) => pokes(it.getBoundingClientRect())).map((it) => it.outerHTML);
    });
    assert.deepEqual(outside, [], algorithm);
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 320, algorithm);
  }
});

for (const [width, height] of [[700, 420], [375, 660]]) {
  test(`at ${width} px, neither the WASM's arrival nor a step moves the text below`, async (t) => {
    const user = await tab(t, { viewport: { width, height: 800 } });
    const held = new Promise((done) => void user.page.route('**/*.wasm', done));
    await user.page.goto(article(`${FIGURE}<p id="below">Text</p>`));
    const route = await held;
    const below = () => user.page.locator('#below').evaluate((it) => it.offsetTop);
    const top = await below();
    assert.equal((await user.figure.boundingBox()).height, height);
    await route.continue();
    await settled(user.page);
    assert.equal(await below(), top);
    await user.press('Add server', 'Remove A', 'Data');
    assert.equal(await below(), top);
  });
}

test("it leaves the host's URL, wheel and shortcuts alone, and keeps only its own keys", async (t) => {
  const listen = '<script>heard = []; addEventListener("keydown", (event) => heard.push(event.key))</script>';
  const url = `${article(`${listen}<shard-scope controls="add timeline trace"></shard-scope><p style="height: 3000px">`)}#algorithm=slots`;
  const user = await (await tab(t)).visit(url);
  await user.button('Add server').press('Space');
  await user.shows({ steps: [{ add: 'E' }] });
  for (const key of ['ArrowRight', 's']) await user.page.keyboard.press(key);
  await user.slider('Timeline').press('ArrowLeft');
  await user.shows({});
  await user.field('Trace a key').pressSequentially('f/');
  assert.deepEqual(await user.page.evaluate(() => window.heard), ['ArrowRight', 's']);
  assert.equal(user.page.url(), url);
  await user.canvas('rule').hover();
  await user.page.mouse.wheel(0, 200);
  await eventually(async () => assert.equal(await user.page.evaluate(() => scrollY), 200));
});

test('twenty figures share one download and instance, and start only when near or printed', async (t) => {
  const user = await tab(t);
  await user.page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    window.instances = 0;
    WebAssembly.instantiateStreaming = (...given) => (window.instances++, instantiate(...given));
  });
  await user.page.goto(article(FIGURE.repeat(20)));
  const figures = user.page.locator('shard-scope');
  const started = () => figures.evaluateAll((all) => all.flatMap((it, index) => (it.report ? [index] : [])));
  await user.shows({});
  await user.frames();
  assert.ok((await started()).every((index) => index < 4));
  await figures.last().scrollIntoViewIfNeeded();
  await user.shows({}, figures.last());
  assert.ok(!(await started()).includes(10));
  await user.page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  await eventually(async () => assert.equal((await started()).length, 20));
  assert.equal(user.requests.filter((url) => url.endsWith('.wasm')).length, 1);
  assert.equal(await user.page.evaluate(() => window.instances), 1);
});

test('an idle figure, and a moving one that is out of sight, ask for no frames or timers', async (t) => {
  const user = await tab(t, MOTION);
  await user.page.addInitScript(() => {
    const nextFrame = requestAnimationFrame.bind(window);
    let calls = 0;
    for (const name of ['requestAnimationFrame', 'setTimeout', 'setInterval']) {
      const real = window[name];
      window[name] = (...given) => (calls++, real(...given));
    }
    window.callsInTwentyFrames = async () => {
      calls = 0;
      for (let frame = 0; frame < 20; frame++) await new Promise(nextFrame);
      return calls;
    };
  });
  const calls = () => user.page.evaluate(() => window.callsInTwentyFrames());
  const rests = () => eventually(async () => assert.equal(await calls(), 0));
  await user.visit(article(`${FIGURE}<p style="height: 3000px">`));
  await user.press('Add server');
  await user.button('Replay').waitFor();
  await rests();
  await user.load({ view: 'traffic', traffic: { reads: 1000 } });
  assert.ok((await calls()) > 0, 'flowing traffic is drawn');
  await user.page.evaluate(() => scrollTo(0, 2000));
  await rests();
});

test('mounting and removing a figure 500 times leaves nothing behind', async (t) => {
  const user = await tab(t, { viewport: { width: 560, height: 440 } });
  await user.page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...given) => (window.wasm = await instantiate(...given));
  });
  await user.visit(article(''));
  const devtools = await user.page.context().newCDPSession(user.page);
  const churn = async (times) => {
    const wasm = await user.page.evaluate(async (left) => {
      for (let round = 0; round < left; round += 10) {
        const figures = Array.from({ length: 10 }, () => document.body.appendChild(document.createElement('shard-scope')));
        await Promise.all(figures.map((it) => it.ready));
        figures.forEach((it) => it.remove());
      }
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      return window.wasm.instance.exports.memory.buffer.byteLength;
    }, times);
    await devtools.send('HeapProfiler.collectGarbage');
    await devtools.send('HeapProfiler.collectGarbage');
    return { wasm, ...(await devtools.send('Memory.getDOMCounters')), ...(await devtools.send('Runtime.getHeapUsage')) };
  };
  const [warm, last] = [await churn(100), await churn(400)];
  // Each allowance is less than 400 figures would leak at one node, one listener, or a few kilobytes each.
  const allowances = Object.entries({ nodes: 399, jsEventListeners: 399, wasm: 2 ** 20, usedSize: 2 ** 20 });
  const leaks = allowances.filter(([measure, allowance]) => last[measure] - warm[measure] > allowance);
  assert.deepEqual(leaks.map(([measure]) => `${measure} grew from ${warm[measure]} to ${last[measure]}`), []);
});

test('a figure that has been removed is collected, though no other takes its place', async (t) => {
  const user = await (await tab(t)).visit(article(''));
  await user.page.evaluate(async () => {
    const figure = document.body.appendChild(document.createElement('shard-scope'));
    figure.scenario = { keys: Array.from({ length: 20_000 }, (_, index) => `key:${index}`) };
    await figure.ready;
    figure.remove();
    window.removed = new WeakRef(figure);
  });
  const devtools = await user.page.context().newCDPSession(user.page);
  await eventually(async () => {
    await devtools.send('HeapProfiler.collectGarbage');
    assert.equal(await user.page.evaluate(() => Boolean(window.removed.deref())), false);
  });
});

test('all that a plain figure downloads is at most 250,000 bytes gzipped', async (t) => {
  const figures = ['ring', 'modulo', 'rendezvous', 'slots'].map((algorithm) => `<shard-scope algorithm="${algorithm}"></shard-scope>`);
  const user = await (await tab(t)).visit(article(figures.join('')));
  await user.press('Add server', 'Data');
  await user.shows({ steps: [{ add: 'E' }] });
  const files = user.requests.filter((url) => url.startsWith(server.site) && !url.endsWith('icon.svg'));
  const sizes = files.map((url) => gzipSync(readFileSync(`${DIST}/${url.slice(server.site.length)}`), { level: 9 }).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total <= 250_000, `${total} bytes: ${files.join(', ')}`);
});
