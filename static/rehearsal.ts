/**
 * Browsers compile WASM, load fonts and page in their own layout code on first use, which would make each kind of first
 * click miss its frame. So a second playground plays a few changes unseen, once, when the page has nothing else to do.
 */

import type { ShardScopeElement } from './types.js';

const CLICKS = [
  ['Add server', 'Rendezvous', 'Add server', 'Slots', 'Add server', 'Modulo', 'Compare', 'Add server', 'Undo', 'Lessons'],
  ['More', 'Maglev', 'Maglev', 'Ranges', 'Ring'],
  ['Settings', 'How it works', 'Data', 'Your cluster', 'Share', 'Use the'],
].flat();

/** Waits for a pause, and returns how many milliseconds it should last. */
const idle = (timeout = 0) => new Promise<number>((done) => requestIdleCallback((pause) => done(pause.timeRemaining()), { timeout }));
/** On a slow machine an animation leaves no pause, and a few of its frames are rehearsal enough. */
const LONGEST_WAIT = 30;

export async function rehearse(figure: ShardScopeElement): Promise<void> {
  // Safari can't say when it is idle.
  if (typeof requestIdleCallback !== 'function') return;
  await customElements.whenDefined('shard-scope');
  await figure.ready;
  if (!figure.report || figure.getAttribute('controls') !== 'full') return;
  // A pause of more than a frame means that nothing is playing.
  while ((await idle()) < 20);
  const stage = Object.assign(document.createElement('div'), { inert: true });
  stage.style.cssText = 'position: fixed; inset: 0; overflow: hidden; visibility: hidden; opacity: 0; --shardscope-height: 100dvh';
  const double = document.createElement('shard-scope');
  double.setAttribute('controls', 'full');
  for (const type of ['click', 'shardscope-change']) double.addEventListener(type, (event) => event.stopPropagation());
  stage.attachShadow({ mode: 'closed' }).append(double);
  document.body.append(stage);
  // A reader who starts early needs the frames more.
  for (const type of ['pointerdown', 'click', 'keydown', 'drop', 'hashchange', 'shardscope-change']) {
    addEventListener(type, () => stage.remove(), { once: true });
  }
  try {
    for (const name of CLICKS) {
      // Asking at once would have the last click's pictures drawn in the same task.
      await idle(LONGEST_WAIT);
      await double.ready;
      await idle(LONGEST_WAIT);
      if (!stage.isConnected) return;
      [...double.shadowRoot!.querySelectorAll('button')].find((button) => (button.ariaLabel ?? button.textContent).startsWith(name))?.click();
    }
  } finally {
    stage.remove();
  }
}
