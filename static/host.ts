/** The browser chores that a figure asks for. `src/web/host.rs` is the other side. */

import type { Handle } from '../target/bindings/lean/shardscope.js';
import { LARGEST_FILE } from './codec.js';
import { home } from './engine.js';

const PIECE = 2 ** 22;
const TYPES: Record<string, string> = { svg: 'image/svg+xml', json: 'application/json', csv: 'text/csv', html: 'text/html' };

function save(name: string, ...parts: BlobPart[]): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: TYPES[name.split('.').pop()!] ?? '' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A file's bytes, read in pieces, since the browser copies each in one task. */
export async function bytesOf(file: Blob): Promise<Uint8Array> {
  if (file.size > LARGEST_FILE) throw new Error('the file is past the limit of 1 GiB');
  const bytes = new Uint8Array(file.size);
  for (let start = 0; start < file.size; start += PIECE) {
    bytes.set(new Uint8Array(await file.slice(start, start + PIECE).arrayBuffer()), start);
  }
  return bytes;
}

export class Host {
  handle: Handle | undefined;
  #frame = 0;
  #tickets = 0;
  readonly #waiting = new Map<number, { resolve(report?: string): void; reject(error: Error): void }>();

  constructor(
    private readonly element: HTMLElement,
    readonly changed: () => void,
  ) {}

  /** Sends a request, and resolves to its Report as JSON, or to nothing if a later one overtook it. */
  ask(send: (handle: Handle, ticket: number) => void): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      if (!this.handle) throw new Error('the figure is not running');
      this.#waiting.set(++this.#tickets, { resolve, reject });
      send(this.handle, this.#tickets);
    });
  }

  settle(ticket: number, report?: string, error?: string): void {
    const waiting = this.#waiting.get(ticket);
    this.#waiting.delete(ticket);
    if (error === undefined) waiting?.resolve(report);
    else waiting?.reject(new Error(error));
  }

  /** Lets go of the figure, and fails whatever still waits on it. */
  release(reason: string): void {
    cancelAnimationFrame(this.#frame);
    this.guardLeaving(false);
    this.handle = undefined;
    for (const ticket of this.#waiting.keys()) this.settle(ticket, undefined, reason);
  }

  requestFrame(): void {
    this.#frame ||= requestAnimationFrame((now) => {
      this.#frame = 0;
      this.handle?.frame(now);
    });
  }

  site(): string {
    const given = this.element.getAttribute('playground');
    const site = given ? URL.canParse(given, document.baseURI) && new URL('.', new URL(given, document.baseURI)).href : home.site;
    return site && /^(https?|file):/.test(site) ? site : '';
  }

  /** Shows why a chore failed. */
  #attempt(what: string, chore: () => Promise<unknown>): void {
    chore().catch((error: Error) => this.handle?.warn(`${what}: ${error.message}`));
  }

  blob(bytes: Uint8Array<ArrayBuffer>): Blob {
    return new Blob([bytes]);
  }

  download(name: string, pieces: Blob[]): void {
    save(name, ...pieces);
  }

  downloadPng(name: string, canvas: HTMLCanvasElement): void {
    canvas.toBlob((png) => (png ? save(name, png) : this.handle?.warn('the picture could not be made')));
  }

  downloadPage(name: string, page: Blob[]): void {
    this.#attempt('the page could not be made', async () => {
      // Spelled in parts, since this very code ends up inside that element.
      const [open, close] = ['', '/'].map((slash) => `<${slash}script>`) as [string, string];
      save(name, ...page, open, await home.standaloneScript(), close);
    });
  }

  copy(text: string): void {
    this.#attempt('the text could not be copied, so select it instead', async () => navigator.clipboard.writeText(text));
  }

  chooseFile(): void {
    const input = Object.assign(document.createElement('input'), { type: 'file' });
    input.addEventListener('change', () => this.receive(input.files?.[0]));
    input.click();
  }

  receive(file: File | undefined, dropped = false): void {
    if (!file) return;
    this.#attempt(file.name, async () => {
      const bytes = await bytesOf(file);
      this.handle?.receive(file.name, bytes, dropped);
    });
  }

  // Storage is refused in some frames and private windows. Progress is then not kept.

  remember(key: string, value: string): void {
    try {
      localStorage.setItem(`shardscope:${key}`, value);
    } catch {}
  }

  recall(key: string): string | undefined {
    try {
      return localStorage.getItem(`shardscope:${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  confirm(question: string): boolean {
    return confirm(question);
  }

  readonly #askFirst = (event: Event): void => event.preventDefault();

  guardLeaving(on: boolean): void {
    (on ? addEventListener : removeEventListener)('beforeunload', this.#askFirst);
  }

  setTheme(theme: string): void {
    this.element.setAttribute('theme', theme);
  }

  /** Where full screen is refused, the large type still helps. */
  setFullscreen(on: boolean): void {
    if (on) this.element.requestFullscreen?.().catch(() => {});
    else if (this.element.matches(':fullscreen')) void document.exitFullscreen();
  }

  /** Tries each of a list of selectors in turn. */
  focus(selectors: string): void {
    const found = selectors.split(', ').map((selector) => this.element.shadowRoot!.querySelector<HTMLElement>(selector));
    const target = found.find(Boolean);
    const take = () => target?.focus({ preventScroll: true });
    take();
    // What a sheet covers can't take the focus until the sheet has gone.
    if (!target?.matches(':focus')) setTimeout(take);
  }
}
