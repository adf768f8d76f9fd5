/** What index.html and embed.html add to the element: the URL holds its scenario, and a frame reports its height. */

import { rehearse } from './rehearsal.js';

/** Parts of the fragment that are the element's attributes rather than the scenario's fields. */
const ATTRIBUTES = ['controls', 'theme', 'autoplay'];

const figure = document.querySelector('shard-scope')!;
const isPlayground = figure.getAttribute('controls') === 'full';
let retry = 0;

function openFragment(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of ATTRIBUTES) {
    if (given.has(name)) figure.setAttribute(name, given.get(name)!);
    else if (!isPlayground) figure.removeAttribute(name);
  }
  const pairs = location.hash.slice(1).split('&');
  figure.link = pairs.filter((pair) => !ATTRIBUTES.includes(pair.split('=')[0]!)).join('&');
}

function writeFragment(): void {
  const link = figure.link;
  const fragment = link && link !== 'version=1' ? `#${link}` : '';
  clearTimeout(retry);
  if (location.hash === fragment) return;
  // Browsers ration these calls, so one that doesn't take is made again.
  retry = setTimeout(writeFragment, 1000);
  try {
    history.replaceState(null, '', location.pathname + location.search + fragment);
    if (location.hash === fragment) clearTimeout(retry);
  } catch {}
}

// A page opened from a file can't load modules.
if (location.protocol === 'file:') {
  document.head.append(Object.assign(document.createElement('script'), { src: 'shardscope.standalone.js' }));
}
openFragment();
addEventListener('hashchange', openFragment);

if (isPlayground) {
  // The preview in Share is a figure too, and its changes are not the page's.
  figure.addEventListener('shardscope-change', (event) => event.composedPath()[0] === figure && writeFragment());
  // The figure shows any fault that matters, and the page works without this.
  rehearse(figure).catch(() => {});
} else {
  const report = () => parent.postMessage({ type: 'shardscope-height', height: figure.naturalHeight }, '*');
  void customElements.whenDefined('shard-scope').then(() => new ResizeObserver(report).observe(figure));
  figure.addEventListener('shardscope-change', report);
}
