// Three browsers behind one small interface: open a URL, evaluate a function, click at a point, take a screenshot.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { launch as launchPuppeteer } from 'puppeteer-core';
import { launch } from '../browser/rig.js';
import { eventually } from './figure.js';
import { folder } from './kit.js';
import { program } from './programs.js';
import { freePorts, start } from './servers.js';

const SIZE = { width: 1280, height: 900 };

const driving = (page) => ({
  open: (url) => page.goto(url),
  evaluate: (action, argument) => page.evaluate(action, argument),
  click: (x, y) => page.mouse.click(x, y),
  screenshot: (path) => page.screenshot({ path }),
});

async function chromium(t) {
  const browser = await launch();
  t.after(() => browser.close());
  return driving(await browser.newPage({ viewport: SIZE }));
}

/** Puppeteer's own profile already turns off updates, telemetry and Safe Browsing. */
const QUIET_FIREFOX = {
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'dom.push.connection.enabled': false,
  'app.normandy.enabled': false,
  'browser.region.update.enabled': false,
  'browser.region.network.url': '',
  'media.gmp-manager.updateEnabled': false,
};

async function firefox(t) {
  const executablePath = await program('firefox-esr', { apt: ['firefox-esr'] });
  const env = { ...process.env, HOME: folder() };
  const browser = await launchPuppeteer({ browser: 'firefox', executablePath, env, defaultViewport: SIZE, extraPrefsFirefox: QUIET_FIREFOX });
  t.after(() => browser.close());
  return driving(await browser.newPage());
}

/** WebKitGTK's MiniBrowser, which makes no requests of its own, and needs a display. */
async function webkit(t) {
  const driver = await program('WebKitWebDriver', { apt: ['webkit2gtk-driver'] });
  const xvfb = start(t, await program('Xvfb', { apt: ['xvfb'] }), ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1100x24']);
  const display = await eventually(() => /^\d+$/m.exec(xvfb.printed())?.[0] ?? assert.fail(`Xvfb printed: ${xvfb.printed()}`));
  const [port] = await freePorts(1);
  const server = start(t, driver, ['--host=127.0.0.1', `--port=${port}`], { env: { DISPLAY: `:${display}`, HOME: folder(), NO_AT_BRIDGE: '1' } });
  let crash;
  const ask = async (path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, body && { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (response.ok) return value;
    // After a crash, only the first error says what happened.
    if (value.error === 'invalid session id') throw (crash ??= new Error(`WebKit ended at ${path}: ${value.message}\n${server.printed()}`));
    throw new Error(`${value.error}: ${value.message}`);
  };
  await eventually(() => ask('/status'));
  const { sessionId } = await ask('/session', { capabilities: {} });
  const command = (name, body) =>
    ask(`/session/${sessionId}/${name}`, body).catch(async (error) => {
      // A crash in the midst of a command gives an error with no words. The next command tells whether it was one.
      if (error.message === 'unknown error: ') await ask(`/session/${sessionId}/title`);
      throw error;
    });
  await command('window/rect', { width: SIZE.width, height: SIZE.height + 40 });
  const pointer = (...actions) => command('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  return {
    hasCrashed: () => Boolean(crash),
    open: (url) => command('url', { url }),
    evaluate: (action, argument = null) => command('execute/sync', { script: `return (${action})(arguments[0])`, args: [argument] }),
    click: (x, y) => pointer({ type: 'pointerMove', x, y }, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }),
    screenshot: async (path) => writeFileSync(path, await command('screenshot'), 'base64'),
  };
}

/** Each starts a browser that ends with the test. */
export const BROWSERS = { Chromium: chromium, Firefox: firefox, WebKit: webkit };
