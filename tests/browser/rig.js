// A loopback server for dist/ and for pages that tests make up, and a Chromium to open them in.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import sirv from 'sirv';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** The built site under test. */
export const DIST = process.env.DIST || 'dist';

/** Serves a folder under /site/, so that everything is also tried from a sub-path. */
export async function serve(folder = DIST) {
  const pages = new Map();
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    const page = pages.get(request.url);
    response.setHeader('access-control-allow-origin', '*');
    if (page) return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...page.headers }).end(page.body);
    request.url = request.url.replace(/^\/site\//, '/');
    files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    site: `${origin}/site/`,
    /** Returns the URL at which `body` is now served. */
    put(body, headers = {}, path = `/page-${pages.size}`) {
      pages.set(path, { body, headers });
      return origin + path;
    },
    close: () => server.close().closeAllConnections(),
  };
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM || undefined, args: QUIET });
}

/** Waits until every figure on the page has done all that was asked of it. */
export function settled(page) {
  return page.evaluate(async () => {
    await customElements.whenDefined('shard-scope');
    await Promise.all([...document.querySelectorAll('shard-scope')].map((figure) => figure.ready));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  });
}

/** Call it before opening the playground. What it returns waits until the unseen rehearsal of first clicks has ended. */
export async function watchRehearsal(page) {
  await page.addInitScript(() => {
    new MutationObserver((changes) => {
      window.isRehearsed ||= changes.some((change) => [...change.removedNodes].some((node) => node.inert));
    }).observe(document, { childList: true, subtree: true });
  });
  // Polling by frames would keep the page from being idle.
  return () => page.waitForFunction(() => window.isRehearsed, null, { polling: 100 });
}
