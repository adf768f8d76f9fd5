/** One running figure: its Yew app, and everything that watches the page for it. Stopping it releases all of that. */

import type { Handle } from '../target/bindings/lean/shardscope.js';
import { type Engine, panicListeners } from './engine.js';
import { Host } from './host.js';
import { dress } from './theme.js';

const sheets = new Map<Engine, CSSStyleSheet>();
/** Yew never lets go of a root, so the roots of stopped figures are used again. */
const spareRoots: HTMLElement[] = [];

/** Styles are adopted rather than inline, which strict content policies allow. */
export function makeSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

export class Mount {
  readonly host: Host;
  readonly handle: Handle;
  readonly dress: () => void;
  readonly #root = spareRoots.pop() ?? document.createElement('div');
  readonly #stopped = new AbortController();

  constructor(
    readonly engine: Engine,
    element: HTMLElement,
    parts: { frame: HTMLElement; probes: HTMLElement },
    tell: { changed(): void; panicked(message: string): void },
  ) {
    const shadow = element.shadowRoot!;
    if (!sheets.has(engine)) sheets.set(engine, makeSheet(engine.styles()));
    shadow.adoptedStyleSheets = [shadow.adoptedStyleSheets[0]!, sheets.get(engine)!];
    const signal = this.#stopped.signal;
    this.#root.className = 'root';
    // Yew never removes its listeners, so they are tied to the signal.
    this.#root.addEventListener = (type: string, listener: EventListener, options: AddEventListenerOptions) =>
      addEventListener.call(this.#root, type, listener, { ...options, signal });
    parts.frame.replaceChildren(this.#root);
    const host = (this.host = new Host(element, tell.changed));
    const handle = (this.handle = host.handle = new engine.Handle(this.#root, host));

    const on = (target: EventTarget, type: string, listener: (event: never) => void) =>
      target.addEventListener(type, listener as EventListener, { signal });
    const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
    this.dress = () => dress(handle, element, parts.probes, reducedMotion.matches);
    this.dress();
    on(parts.probes, 'transitionend', this.dress);
    on(reducedMotion, 'change', this.dress);
    // Zooming, and moving to another screen, change the pixel ratio and not the size.
    on(window, 'resize', () => handle.resize());
    on(element, 'fullscreenchange', () => element.matches(':fullscreen') || handle.leftFullscreen());
    // Yew gives a key only to the innermost figure, so an Escape that Share's preview had no use for is passed on.
    on(this.#root, 'keydown', (event: KeyboardEvent) => {
      const isUnused = event.key === 'Escape' && !event.defaultPrevented && event.target !== event.composedPath()[0];
      if (isUnused) event.target!.dispatchEvent(new KeyboardEvent('keydown', { key: event.key, bubbles: true }));
    });
    for (const type of ['dragover', 'drop']) {
      on(element, type, (event: DragEvent) => {
        if (element.getAttribute('controls') !== 'full' || !event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        host.receive(event.dataTransfer.files[0], true);
      });
    }

    const resizes = new ResizeObserver(() => handle.resize());
    const sightings = new IntersectionObserver((entries) => handle.setVisible(entries.at(-1)!.isIntersecting));
    resizes.observe(parts.frame);
    sightings.observe(element);
    const onPanic = (crashed: Engine, message: string) => crashed === engine && tell.panicked(message);
    panicListeners.add(onPanic);
    signal.addEventListener('abort', () => {
      resizes.disconnect();
      sightings.disconnect();
      panicListeners.delete(onPanic);
    });
  }

  /** After a panic the instance can't be asked to tidy up, so the app is only abandoned. */
  stop(reason: string, panicked = false): void {
    this.#stopped.abort();
    this.host.release(reason);
    this.#root.remove();
    // Through this, a spare root would keep the element alive.
    Reflect.deleteProperty(this.#root, 'addEventListener');
    if (panicked) return;
    this.handle.destroy();
    // Yew empties the root a moment later.
    setTimeout(() => spareRoots.push(this.#root));
  }
}
