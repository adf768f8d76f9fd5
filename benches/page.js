// The page in Chromium with no GPU: frames during a change, and how long everything else that users do takes.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { launch, serve, settled, watchRehearsal } from '../tests/browser/rig.js';
import { makeKeys, median, printTable, round } from './kit.js';

const LARGE = { keys: 1e6, servers: 100, vnodes: 160 };
const TRIES = 5;
/** A new window takes both cores for over a second, mostly to start the browser's own toolbar. */
const NEW_WINDOW = 2500;
const TRAFFIC = { traffic: { reads: 1e5, skew: 1 }, model: { capacity: 2000 } };
const VIEWS = {
  ...Object.fromEntries(['ring', 'modulo', 'rendezvous', 'slots', 'jump', 'maglev', 'ranges'].map((algorithm) => [algorithm, { algorithm }])),
  compare: { view: 'compare' },
  traffic: { view: 'traffic', ...TRAFFIC },
  cluster: { view: 'cluster', system: 'valkey', replicas: 1, ...TRAFFIC },
};

const server = await serve();
const browser = await launch();
const wanted = (name) => !process.env.ONLY || process.env.ONLY.split(',').includes(name);

function watchTasks() {
  window.longest = 0;
  new PerformanceObserver((list) => (window.longest = Math.max(longest, ...list.getEntries().map((it) => it.duration)))).observe({ type: 'longtask' });
}

async function open(scenario, { deviceScaleFactor = 1, isEarly = false } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 620 }, deviceScaleFactor });
  page.setDefaultTimeout(300_000);
  const fields = Object.entries(scenario).map(([name, value]) => [name, typeof value === 'object' ? JSON.stringify(value) : value]);
  const rehearsed = await watchRehearsal(page);
  if (isEarly) await page.waitForTimeout(NEW_WINDOW);
  await page.goto(`${server.site}index.html#${new URLSearchParams(fields)}`);
  await settled(page);
  await page.evaluate(async () => {
    window.figure = document.querySelector('shard-scope');
    window.find = (selector, text = '') => [...figure.shadowRoot.querySelectorAll(selector)].find((it) => (it.ariaLabel ?? it.textContent).startsWith(text));
    window.nextFrame = () => new Promise(requestAnimationFrame);
    window.changed = () => new Promise((done) => figure.addEventListener('shardscope-change', done, { once: true }));
    /** The frames a second that the page manages over one second. */
    window.frameRate = async () => {
      const start = await nextFrame();
      for (let frames = 1; ; frames++) {
        const elapsed = (await nextFrame()) - start;
        if (elapsed >= 1000) return (frames * 1000) / elapsed;
      }
    };
    window.studied = async () => {
      while (find('[aria-busy=true]')) await nextFrame();
    };
    if (find('[role=alert]')) throw new Error(find('[role=alert]').textContent);
    await studied();
  });
  if (!isEarly) await rehearsed();
  await page.evaluate(watchTasks);
  return page;
}

async function frames() {
  const blank = await open({});
  // The best of three, since a page that has just opened is not yet idle.
  const idle = await blank.evaluate(async () => Math.max(await frameRate(), await frameRate(), await frameRate()));
  await blank.close();
  const rows = [];
  for (const [name, view] of Object.entries(VIEWS).filter(([it]) => wanted(it))) {
    const row = [name];
    for (const [size, deviceScaleFactor] of [[{}, 1], [{}, 2], [LARGE, 1], [LARGE, 2]]) {
      const page = await open({ ...size, ...view }, { deviceScaleFactor });
      const rates = [];
      for (const add of ['x', 'y', 'z']) {
        rates.push(await page.evaluate((step) => figure.apply(step).then(frameRate), { add }));
      }
      row.push(`${Math.min(100, Math.round((100 * median(rates)) / idle))}%`);
      await page.close();
    }
    rows.push(row);
  }
  printTable(`Frames during a change, as a share of an idle page's ${round(idle)} a second`, ['View', '600 keys', 'HiDPI', '1M keys, 100 servers', 'HiDPI'], rows);
}

const press = (name) => `find('button', '${name}').click();`;
const click = (name) => `${press(name)} await changed();`;
const until = (condition) => `while (!(${condition})) await nextFrame();`;
// Each input has a task of its own, as a reader's has.
const slide = (selector, values) => `for (const value of ${JSON.stringify(values)}) { await scheduler.yield();
  Object.assign(${selector}, { value }).dispatchEvent(new Event('input', { bubbles: true, composed: true })); await changed(); }`;
const download = (name) => `await new Promise((done) => { HTMLAnchorElement.prototype.click = done; find('button', '${name}').click(); });`;
const importing = `figure.dispatchEvent(drop); while (!find('button.main:not([aria-disabled])', 'Use')) await nextFrame(); ${click('Use these')}`;
const listing = 'const { keys } = JSON.parse(await saved.text());';
const giving = 'figure.scenario = { keys: bytes }; await figure.ready;';
const share = "find('button', 'Share').click(); await frameRate();";
const steps = Array.from({ length: 1000 }, (_, index) => (index % 2 ? { remove: `n${index - 1}` } : { add: `n${index}` }));

/** What is timed: the scenario, what to do first, the script, what to do just before it, and whether it comes early. */
const ACTIONS = {
  'Open a scenario': [{ keys: 1 }, '', 'figure.scenario = size; await figure.ready;'],
  'Add server, as soon as the page has opened': [{}, '', click('Add server'), '', true],
  "A page's first Add server, to its first frame": [{}, '', click('Add server')],
  'A later one': [{}, `${click('Add server')} await frameRate();`, click('Add server')],
  'Switch to slots': [{ steps: [{ add: 'x' }] }, '', click('Slots')],
  'Switch to rendezvous': [{ steps: [{ add: 'x' }] }, '', click('Rendezvous')],
  'The same, until its table is filled': [{ steps: [{ add: 'x' }] }, '', `${click('Rendezvous')} ${until("find('.scroller td')")}`],
  'Open Settings': [{ steps: [{ add: 'x' }] }, '', press('Settings')],
  'Open Share': [{ steps: [{ add: 'x' }] }, '', press('Share')],
  'Open Lessons': [{ steps: [{ add: 'x' }] }, '', click('Lessons')],
  'Change the theme': [{ steps: [{ add: 'x' }] }, '', click('Use the')],
  'The same, under Compare': [{ view: 'compare', steps: [{ add: 'x' }] }, '', click('Use the')],
  'Add server while the weight table moves': [{ algorithm: 'rendezvous' }, '', click('Add server'), `${click('Add server')} await new Promise((done) => setTimeout(done, 400));`],
  'Choose a lab from its menu': [{}, press('Labs'), press('Inside a Valkey')],
  'Drag virtual nodes through 5 stops': [{}, press('Settings'), slide("find('.pair input[type=range]')", [6, 7, 8, 9, 10])],
  'Scrub 1,000 slot steps to 5 places': [{ algorithm: 'slots', steps }, '', slide("find('.scrub input')", [100, 900, 500, 501, 20])],
  'Scroll the weight table for 30 frames': [{ algorithm: 'rendezvous' }, '', "for (let i = 0; i < 30; i++) { find('.scroller').scrollTop += 500; await nextFrame(); }"],
  'Switch to Compare': [{ steps: [{ add: 'x' }] }, '', click('Compare')],
  'The same, until its panels are drawn': [{ steps: [{ add: 'x' }] }, '', `${click('Compare')} ${until("find('.panel canvas[width]')")}`],
  'Compare, with its scoreboard and charts': [{ steps: [{ add: 'x' }] }, '', `${click('Compare')} await studied();`],
  'Add server under Zipf traffic': [VIEWS.traffic, '', click('Add server')],
  'Export the moves as CSV': [{ algorithm: 'modulo', view: 'moves', steps: [{ add: 'x' }] }, '', download('CSV')],
  'Export an animated SVG': [{ steps: [{ add: 'x' }] }, share, download('Animated SVG')],
};

/** Those whose work grows with the length of the keys. */
const HANDOVERS = {
  'Import a file of keys': [{ keys: 1 }, '', importing],
  'Open a saved file that lists its keys': [{ keys: 1 }, '', 'figure.dispatchEvent(dropSaved); await changed();'],
  'Save imported keys in a file': [{ keys: 1 }, `${importing} ${share}`, download('Scenario file')],
  'Give the element its keys as bytes': [{ keys: 1 }, '', giving],
  'Give the element a list of keys': [{ keys: 1 }, listing, 'figure.scenario = { keys }; await figure.ready;'],
  'The same, with their sizes': [{ keys: 1 }, `${listing} const sizes = keys.map((key) => key.length);`, 'figure.scenario = { keys: { list: keys, bytes: sizes } }; await figure.ready;'],
};

const READS = {
  "Read such a figure's scenario, and its last key": [{ keys: 1 }, giving, 'figure.scenario.keys.at(-1);'],
  'Give it back with one field changed': [{ keys: 1 }, giving, 'figure.scenario = { ...figure.scenario, servers: 9 }; await figure.ready;'],
  "A script's own loop over all its keys": [{ keys: 1 }, giving, '[...figure.scenario.keys];'],
  'Take such a figure out, and put it back': [{ keys: 1 }, giving, 'figure.remove(); await nextFrame(); document.body.append(figure); await figure.ready;'],
};

/** Does an action in a new page, once that is at rest. Returns its milliseconds, and those of its longest task. */
async function act([scenario, first, script, last = '', isEarly], size, files) {
  const page = await open({ ...size, ...scenario }, { isEarly });
  // Long enough for what is done first to finish playing.
  const pause = isEarly ? 0 : first ? 2000 : 300;
  const times = await page.evaluate(`(async () => {
    const size = ${JSON.stringify(size)};
    const [lines, saved] = await Promise.all(${JSON.stringify(files)}.map(async (url) => (await fetch(url)).blob()));
    const [drop, dropSaved] = [new File([lines], 'keys.txt'), new File([saved], 'saved.json')].map((file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(file);
      return new DragEvent('drop', { dataTransfer });
    });
    const bytes = new Uint8Array(await lines.arrayBuffer());
    ${first} await new Promise((done) => setTimeout(done, ${pause})); ${last}
    // From the start of a frame to the end of one, so that painting counts and waiting for the screen doesn't.
    await nextFrame();
    window.longest = 0;
    const start = performance.now(); ${script}
    await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    const elapsed = performance.now() - start;
    await nextFrame(); await nextFrame();
    return [elapsed, longest];
  })()`);
  await page.close();
  return times;
}

const middle = (tries) => round(median(tries.map((times) => times[0])));

function longTasks(tries) {
  const lengths = tries.map((times) => times[1]).filter(Boolean);
  return lengths.length ? `${round(Math.max(...lengths))}, in ${lengths.length} of ${tries.length}` : 'none';
}

/** A row for each action: its time at each size, and its long tasks at the last. */
async function timeActions(actions, shape, sizes) {
  const rows = [];
  const files = sizes.map((size) => makeKeys(shape, size.keys)).map(({ bytes, strings }) => [server.put(bytes), server.put(JSON.stringify({ keys: strings }))]);
  for (const [name, action] of Object.entries(actions)) {
    const row = [name];
    for (const [index, size] of sizes.entries()) {
      const tries = [];
      while (tries.length < TRIES) tries.push(await act(action, size, files[index]));
      row.push(middle(tries), ...(size === LARGE ? [longTasks(tries)] : []));
    }
    rows.push(row);
  }
  return rows;
}

async function actions() {
  const rows = await timeActions({ ...ACTIONS, ...HANDOVERS, ...READS }, 'ids', [{ keys: 600 }, { ...LARGE, keys: 1e5 }, LARGE]);
  printTable('Milliseconds in the page', ['Action', '600 keys', '100k keys, 100 servers', '1M keys', 'Task over 50 ms at 1M'], rows);
  printTable('The same, with long keys', ['Action', '1M URLs', 'Task over 50 ms'], await timeActions(HANDOVERS, 'urls', [LARGE]));
}

/** As `act`, for loading a page and the two seconds after. */
async function load(file) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 620 } });
  await page.waitForTimeout(NEW_WINDOW);
  await page.addInitScript(watchTasks);
  await page.goto(server.site + file, { waitUntil: 'commit' });
  const shown = await page.evaluate(() => customElements.whenDefined('shard-scope').then(() => document.querySelector('shard-scope').ready).then(() => performance.now()));
  await page.waitForTimeout(2000);
  const times = [shown, await page.evaluate('longest')];
  await page.close();
  return times;
}

async function loading() {
  const kilobytes = (files) => round(files.reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0) / 1000);
  const rows = [];
  const pages = [
    ['A plain figure', 'embed.html', 'shardscope.lean.wasm'],
    ['The playground', 'index.html', 'shardscope.wasm'],
    ['The same, with 1M keys on 100 servers', `index.html#${new URLSearchParams(LARGE)}`, 'shardscope.wasm'],
  ];
  for (const [name, file, wasm] of pages) {
    const tries = [];
    while (tries.length < TRIES) tries.push(await load(file));
    rows.push([name, kilobytes(['shardscope.js', wasm]), middle(tries), longTasks(tries)]);
  }
  printTable('First load, over loopback', ['Page', 'Script and WASM, gzipped (kB)', 'To the first picture (ms)', 'Task over 50 ms'], rows);
}

if (Object.keys(VIEWS).some(wanted)) await frames();
if (wanted('actions')) await actions();
if (wanted('loading')) await loading();
await browser.close();
server.close();
