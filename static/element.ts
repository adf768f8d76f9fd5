/** The `<shard-scope>` element: it decides when a figure runs, on which build, and what scenario it is given. */

import type { Handle, Kept, Listed } from '../target/bindings/lean/shardscope.js';
import { type Attachment, decode, encode } from './codec.js';
import { type Engine, anyEngine, fullEngine, isFull } from './engine.js';
import { bytesOf } from './host.js';
import { Mount, makeSheet } from './mount.js';
import shell from './styles/shell.css';
import { makeProbes } from './theme.js';
import type { Report, Scenario, ShardScopeElement, Step } from './types.js';

type Send = (handle: Handle, ticket: number) => void;

/** A scenario as the engine takes it: JSON, a link's fragment, or a large one that never left the engine. */
type Source = { text: string; isLink: boolean; attachments: Attachment[] } | { kept: Kept };

/** A file of more bytes than this goes to the full build as they are, to be read a slice at a time. */
const LARGE_FILE = 100_000;

/** Changing one of these keeps the reader's own steps. */
const LOOKS = ['trace', 'view', 'highlight'];
const STEPPING_KEYS = /^(Arrow|Page|Home$|End$)/;

/** Whether a key does something in the figure, and so must not also work the page around it. */
function isOurs(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (event.key === 'Tab' || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (event.defaultPrevented || target.matches('input[type=text], textarea, select')) return true;
  if (event.key === ' ' || event.key === 'Enter') return target.matches('button, a, input');
  return STEPPING_KEYS.test(event.key) && target.matches('input[type=range], [tabindex="0"]');
}

function sourceOf(handle: Handle): Source | undefined {
  const kept = handle.keep();
  if (kept) return { kept };
  const text = handle.scenario();
  return text ? { text, isLink: false, attachments: [] } : undefined;
}

const nextTask = () => new Promise((done) => setTimeout(done));

/** Copying the keys can be work enough for one task, so reading them starts in another. */
async function afterCopying(attachments: Attachment[]): Promise<void> {
  if (attachments.length > 0) await nextTask();
}

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function defineElement(): void {
  if (typeof customElements === 'undefined' || customElements.get('shard-scope')) return;
  const shellSheet = makeSheet(shell);

  class ShardScope extends HTMLElement implements ShardScopeElement {
    readonly #parts = { frame: make('div', 'frame', make('slot', '')), probes: makeProbes(), ruler: make('div', 'ruler') };
    readonly #attributes = new MutationObserver((records) => this.#follow(records));
    #nearness: IntersectionObserver | undefined;
    #mount: Mount | undefined;
    #started = false;
    /** Requests reach the figure in order, through this chain. */
    #sent: Promise<unknown> = Promise.resolve();
    #opened: Promise<void> = Promise.resolve();
    /** A scenario that a script gave. It wins over `src`, and over attributes until they next change. */
    #given: Source | undefined;
    #changedSince = new Set<string>();
    #isOpening = false;

    constructor() {
      super();
      const shadow = this.attachShadow({ mode: 'open' });
      shadow.adoptedStyleSheets = [shellSheet];
      shadow.append(...Object.values(this.#parts));
      shadow.addEventListener('keydown', (event) => isOurs(event as KeyboardEvent) && event.stopPropagation());
      this.#attributes.observe(this, { attributes: true });
      // A property that was set before the element was defined hides its setter.
      for (const name of ['scenario', 'link'].filter((early) => Object.hasOwn(this, early))) {
        const value: unknown = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    connectedCallback(): void {
      if (this.#started) return this.#mount?.dress();
      this.#nearness ??= new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && this.#start(), {
        rootMargin: '300px',
      });
      this.#nearness.observe(this);
      addEventListener('beforeprint', this.#start);
    }

    disconnectedCallback(): void {
      this.#stopWaiting();
      // Moving the element disconnects it for only an instant, and it carries on.
      queueMicrotask(() => {
        if (this.isConnected || !this.#mount) return;
        const source = this.#isOpening ? undefined : sourceOf(this.#mount.handle);
        if (source) this.#give(source);
        this.#mount.stop('the figure was removed from the page');
        this.#mount = undefined;
        this.#started = false;
      });
    }

    get scenario(): Scenario | null {
      const given = this.#given && ('kept' in this.#given || !this.#given.isLink) ? this.#given : undefined;
      const source = (this.#mount && !(this.#isOpening && given) ? sourceOf(this.#mount.handle) : undefined) ?? given;
      if (!source) return null;
      if (!('kept' in source)) return decode(source.text, source.attachments) as Scenario;
      const [json, ...attachments] = source.kept.parts() as [string, ...Listed[]];
      if (source !== given) source.kept.free();
      const scenario = decode(json, attachments) as Scenario;
      attachments.forEach((listed) => listed.free());
      return scenario;
    }

    set scenario(scenario: Scenario | null) {
      const [text, attachments] = encode(scenario ?? {}, true);
      this.#give({ text, isLink: false, attachments });
      if (this.#started) this.#open();
    }

    get link(): string | null {
      return this.#mount?.handle.link() ?? null;
    }

    set link(link: string | null) {
      this.#give({ text: link ?? '', isLink: true, attachments: [] });
      if (this.#started) this.#open();
    }

    get report(): Report | null {
      return JSON.parse(this.#mount?.handle.report() ?? 'null') as Report | null;
    }

    get ready(): Promise<void> {
      this.#catchUp();
      // The reader's own clicks start work too.
      return this.#opened.then(() => this.#mount?.host.ask((handle, ticket) => handle.wait(ticket))).then(() => this.#opened, () => {});
    }

    get naturalHeight(): number {
      return this.#parts.ruler.offsetHeight;
    }

    async apply(step: Step): Promise<Report> {
      const encoded = encode(step, true);
      this.#catchUp();
      const report = await this.#request(async () => {
        await afterCopying(encoded[1]);
        return (handle, ticket) => handle.apply(...encoded, ticket);
      });
      if (!report) throw new Error('another scenario was opened before the step was taken');
      return JSON.parse(report) as Report;
    }

    replay(): void {
      void this.ready.then(() => this.#mount?.handle.replay());
    }

    /** Starts the figure, and acts on attributes that have only just changed. */
    #catchUp(): void {
      this.#start();
      this.#follow(this.#attributes.takeRecords());
    }

    #give(source: Source): void {
      this.#follow(this.#attributes.takeRecords());
      this.#forget();
      this.#given = source;
      this.#changedSince.clear();
    }

    #forget(): void {
      const given = this.#given;
      this.#given = undefined;
      // A request that is on its way may still need it.
      if (given && 'kept' in given) void this.#sent.then(() => given.kept.free());
    }

    #stopWaiting(): void {
      this.#nearness?.disconnect();
      removeEventListener('beforeprint', this.#start);
    }

    readonly #start = (): void => {
      if (this.#started) return;
      this.#follow(this.#attributes.takeRecords());
      this.#started = true;
      this.#parts.probes.classList.add('started');
      this.#stopWaiting();
      this.#sent = (this.getAttribute('controls') === 'full' ? fullEngine() : anyEngine()).then(
        (engine) => {
          this.#run(engine);
          // WASM is compiled as it first runs, so mounting and opening together can be too long for one task.
          return nextTask();
        },
        (error: Error) => this.#fallBack(error),
      );
      this.#open();
    };

    #run(engine: Engine): void {
      this.#mount?.stop(engine.needsFull());
      const report = () => this.report;
      const detail = {
        get report() {
          return report();
        },
      };
      this.#mount = new Mount(engine, this, this.#parts, {
        changed: () => queueMicrotask(() => this.dispatchEvent(new CustomEvent('shardscope-change', { bubbles: true, composed: true, detail }))),
        panicked: (message) => this.#apologise(message),
      });
    }

    #fallBack(error: Error): void {
      const message = `This figure needs WebAssembly, which could not be loaded: ${error.message}`;
      const isContent = (node: Node) => (node instanceof Element ? node.localName !== 'noscript' : node.textContent!.trim());
      this.#parts.frame.replaceChildren(make('div', 'fallback', [...this.childNodes].some(isContent) ? make('slot', '') : message));
    }

    #apologise(message: string): void {
      const scenario = Object.assign(make('textarea', '', this.#mount?.handle.scenario() ?? ''), { readOnly: true, ariaLabel: 'Scenario' });
      const words = `Shardscope met a fault of its own and stopped (${message}). Copy the scenario below, and reload the page.`;
      this.#mount?.stop(words, true);
      this.#mount = undefined;
      this.#parts.frame.replaceChildren(make('div', 'fallback', Object.assign(make('p', '', words), { role: 'alert' }), scenario));
    }

    /** Passes the element's own attributes on, and returns what is wrong with them. */
    #configure(handle: Handle): string | undefined {
      const [controls, theme] = ['controls', 'theme'].map((name) => this.getAttribute(name) ?? undefined);
      return handle.configure(controls, theme, this.hasAttribute('autoplay') && this.getAttribute('autoplay') !== 'false');
    }

    #pairs(names: string[]): string[] {
      return names.filter((name) => this.hasAttribute(name)).flatMap((name) => [name, this.getAttribute(name)!]);
    }

    #follow(records: MutationRecord[]): void {
      const names = [...new Set(records.map((record) => record.attributeName!))];
      if (names.includes('src')) this.#forget();
      names.forEach((name) => this.#changedSince.add(name));
      const mount = this.#mount;
      if (!mount) return;
      const known = mount.engine.fieldNames().map((name) => name.toLowerCase());
      const fields = names.filter((name) => name === 'src' || (name !== 'title' && known.includes(name)));
      const settings = names.filter((name) => ['controls', 'theme', 'autoplay'].includes(name));
      if (fields.length + settings.length === 0) return;
      const reopens = !mount.handle.report() || fields.some((name) => !LOOKS.includes(name) || !this.hasAttribute(name));
      const dress = settings.includes('theme') ? () => this.#mount?.dress() : undefined;
      // A new theme can't wait for a download. Otherwise it goes with the request, so that the two are drawn once.
      if (reopens || this.#isOpening) dress?.();
      if (reopens) return this.#open();
      this.#settle(async () => (handle, ticket) => handle.look(this.#pairs(fields), ticket), dress);
    }

    #open(): void {
      this.#isOpening = true;
      this.#settle(async () => {
        const source = this.#given ?? (await this.#fetch());
        const attributes = this.#pairs(this.#given ? [...this.#changedSince] : this.getAttributeNames());
        if (typeof source === 'string') return (handle, ticket) => handle.fail(source, ticket);
        if (source instanceof Uint8Array) return (handle, ticket) => handle.open(source, false, [], attributes, ticket);
        if ('kept' in source) return (handle, ticket) => handle.reopen(source.kept, attributes, ticket);
        await afterCopying(source.attachments);
        return (handle, ticket) => handle.open(source.text, source.isLink, source.attachments, attributes, ticket);
      });
    }

    /** The scenario that `src` names, or why it couldn't be had. */
    async #fetch(): Promise<Source | Uint8Array | string> {
      const src = this.getAttribute('src');
      try {
        const response = src ? await fetch(src) : new Response('{}');
        if (!response.ok) return `${src} could not be loaded: the server answered ${response.status}`;
        const bytes = await bytesOf(await response.blob());
        const text = bytes.length < LARGE_FILE ? new TextDecoder().decode(bytes) : undefined;
        // The full build also says where text is not UTF-8.
        return text === undefined || text.includes('\ufffd') ? bytes : { text, isLink: false, attachments: [] };
      } catch (error) {
        return `${src} could not be loaded: ${(error as Error).message}`;
      }
    }

    /** Makes a request that `ready` waits for. If it fails, the figure shows why. */
    #settle(prepare: () => Promise<Send>, first?: () => void): void {
      const configured = async (): Promise<Send> => {
        const send = await prepare();
        return (handle, ticket) => {
          first?.();
          const error = this.#configure(handle);
          return error ? handle.fail(error, ticket) : send(handle, ticket);
        };
      };
      const done = (): Promise<void> | void => {
        if (this.#opened !== opened) return this.#opened;
        this.#isOpening = false;
        if (!this.isConnected) this.disconnectedCallback();
      };
      const opened: Promise<void> = this.#request(configured).then(done, done);
      this.#opened = opened;
    }

    #request(prepare: () => Promise<Send>): Promise<string | undefined> {
      const sending = this.#sent.then(async () => {
        const send = await prepare();
        const mount = this.#mount;
        if (!mount) throw new Error('the figure is not running');
        const answer = mount.host.ask(send).catch(async (error: Error) => {
          if (isFull(mount.engine) || error.message !== mount.engine.needsFull()) throw error;
          return (await this.#upgrade()).host.ask(send);
        });
        // The lean build may yet have to hand over, so nothing more is sent until it has answered.
        if (!isFull(mount.engine)) await answer.catch(() => {});
        return { answer };
      });
      this.#sent = sending.catch(() => {});
      return sending.then(({ answer }) => answer);
    }

    /** Moves the figure, as it stands, to the full build. */
    async #upgrade(): Promise<Mount> {
      const engine = await fullEngine().catch((error: Error) => {
        this.#mount?.handle.warn(`the full build could not be loaded: ${error.message}`);
        throw error;
      });
      const scenario = this.#mount?.handle.scenario();
      this.#run(engine);
      const mount = this.#mount!;
      this.#configure(mount.handle);
      // As at the start, but a figure that was on show must not blink.
      await (scenario ? mount.host.ask((handle, ticket) => handle.open(scenario, false, [], [], ticket)) : nextTask());
      return mount;
    }
  }

  customElements.define('shard-scope', ShardScope);
}
