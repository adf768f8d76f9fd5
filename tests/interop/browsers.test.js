// With SCREENSHOTS naming a folder, each browser also leaves a picture of each view there.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { BROWSERS } from './browsers.js';
import { eventually } from './figure.js';
import { host, product } from './kit.js';

const { site, Simulation } = await product();
const read = (...path) => readFileSync(join(site, ...path), 'utf8');

/** The buttons that lead to each view. */
const JOURNEYS = [
  ...['Modulo', 'Ring', 'Rendezvous (HRW)', 'Slots', 'Compare'].map((tab) => [tab]),
  ...['Jump', 'Maglev', 'Ranges'].map((tab) => ['More', tab]),
  ...readdirSync(join(site, 'labs')).map((file) => ['Labs', JSON.parse(read('labs', file)).title]),
];

/** Runs before the page's own scripts, since the three drivers have no common way to report errors. */
function watch() {
  const problems = (globalThis.problems = []);
  addEventListener('error', (event) => problems.push(event.message ?? `a ${event.target.localName} failed to load`), true);
  addEventListener('unhandledrejection', (event) => problems.push(String(event.reason)));
  console.error = (...words) => problems.push(words.join(' '));
}
writeFileSync(join(site, 'watched.html'), read('index.html').replace('<script', `<script>(${watch})()</script><script`));

/** The middle of a button, once nothing covers it. */
function locate(name) {
  const root = document.querySelector('shard-scope').shadowRoot;
  const button = [...root.querySelectorAll('button:enabled')].find((it) => it.textContent === name);
  if (!button) throw new Error(`there is no ${name} button`);
  button.scrollIntoView({ block: 'nearest' });
  const box = button.getBoundingClientRect();
  const point = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  if (!button.contains(root.elementFromPoint(...point))) throw new Error(`${name} is covered`);
  return point;
}

async function state() {
  await customElements.whenDefined('shard-scope');
  const figure = document.querySelector('shard-scope');
  await figure.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const colours = (canvas) => {
    const context = Object.assign(document.createElement('canvas'), { width: 200, height: 200 }).getContext('2d');
    if (canvas.width * canvas.height > 0) context.drawImage(canvas, 0, 0, 200, 200);
    return new Set(new Uint32Array(context.getImageData(0, 0, 200, 200).data.buffer)).size;
  };
  const all = (selector) => [...figure.shadowRoot.querySelectorAll(selector)];
  return JSON.stringify({
    scenario: figure.scenario,
    report: figure.report,
    headline: all('[role=status]')[0].textContent,
    colours: Math.max(...all('canvas').map(colours), 0),
    problems: [...globalThis.problems, ...all('[role=alert]').map((alert) => alert.textContent).filter(Boolean)],
  });
}

const firstSeen = new Map();

for (const [name, launch] of Object.entries(BROWSERS)) {
  test(name, async (t) => {
    const url = await host(t, site);
    let browser = await launch(t);
    const look = async () => JSON.parse(await browser.evaluate(state));
    const press = async (button) => browser.click(...(await eventually(() => browser.evaluate(locate, button))));

    for (const [index, journey] of JOURNEYS.entries()) {
      const view = journey.at(-1);
      const travel = async () => {
        await browser.open(`${url}watched.html?${index}`);
        const first = await look();
        for (const button of journey) await press(button);
        const before = await eventually(async () => {
          const now = await look();
          // The playground opens on the ring.
          if (view !== 'Ring') assert.notDeepEqual(now.scenario, first.scenario);
          assert.deepEqual(now.report, new Simulation(now.scenario).report);
          return now;
        });
        await press('Add server');
        const after = await eventually(async () => {
          const now = await look();
          assert.equal(now.report.servers.length, before.report.servers.length + 1);
          return now;
        });
        assert.ok(after.colours > 10, 'the picture is blank');
        assert.deepEqual(after.report, new Simulation(after.scenario).report);
        if (process.env.SCREENSHOTS) await sleep(3000).then(() => browser.screenshot(join(process.env.SCREENSHOTS, `${view} in ${name}.png`)));

        await press('Undo');
        await eventually(async () => assert.deepEqual((await look()).report, before.report));
        assert.deepEqual((await look()).problems, []);

        const seen = { scenario: after.scenario, reports: [before.report, after.report], headline: after.headline };
        if (firstSeen.has(view)) assert.deepEqual(seen, firstSeen.get(view));
        else firstSeen.set(view, seen);
      };
      await t.test(view, () =>
        // A lone crash may be WebKitGTK's own. A second in the same view fails it.
        travel().catch(async (error) => {
          if (!(await browser.hasCrashed?.())) throw error;
          t.diagnostic(`${name} crashed in ${view}, and was started again: ${error.message}`);
          browser = await launch(t);
          await travel();
        }),
      );
    }
  });
}
