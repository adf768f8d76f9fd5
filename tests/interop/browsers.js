// Three browsers behind one small interface: open a URL, evaluate a function, click at a point, take a screenshot.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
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

/** WebKitGTK 2.50 uses Skia's cache of GPU resources from several threads, and now and then crashes there. Drawing in software needs no such cache. */
const SOFTWARE_WEBKIT = {
  env: { WEBKIT_SKIA_ENABLE_CPU_RENDERING: '1' },
  capabilities: { alwaysMatch: { 'webkitgtk:browserOptions': { args: ['--automation', '--enable-2d-canvas-acceleration=false'] } } },
};

/** WebKitGTK's MiniBrowser, which makes no requests of its own, and needs a display. */
async function webkit(t) {
  const driver = await program('WebKitWebDriver', { apt: ['webkit2gtk-driver'] });
  const xvfb = start(t, await program('Xvfb', { apt: ['xvfb'] }), ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1100x24']);
  const display = await eventually(() => /^\d+$/m.exec(xvfb.printed())?.[0] ?? assert.fail(`Xvfb printed: ${xvfb.printed()}`));
  const [port] = await freePorts(1);
  const env = { DISPLAY: `:${display}`, HOME: folder(), NO_AT_BRIDGE: '1', ...SOFTWARE_WEBKIT.env };
  const server = start(t, driver, ['--host=127.0.0.1', `--port=${port}`], { env });
  const ask = async (path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, body && { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (response.ok) return value;
    throw new Error(`${value.error}: ${value.message}`);
  };
  await eventually(() => ask('/status'));
  const { sessionId } = await ask('/session', { capabilities: SOFTWARE_WEBKIT.capabilities });
  const command = (name, body) => ask(`/session/${sessionId}/${name}`, body);
  await command('window/rect', { width: SIZE.width, height: SIZE.height + 40 });
  const pointer = (...actions) => command('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
  return {
    // The driver words a crash differently for each command, and may answer before the browser has reported it.
    hasCrashed: () => sleep(1000).then(() => server.printed().includes('WebProcess CRASHED')),
    open: (url) => command('url', { url }),
    evaluate: (action, argument = null) => command('execute/sync', { script: `return (${action})(arguments[0])`, args: [argument] }),
    click: (x, y) => pointer({ type: 'pointerMove', x, y }, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }),
    screenshot: async (path) => writeFileSync(path, await command('screenshot'), 'base64'),
  };
}

/** Each starts a browser that ends with the test. */
export const BROWSERS = { Chromium: chromium, Firefox: firefox, WebKit: webkit };
