/** The simulation without a page. */

import { Core, readCluster as cluster, readKeys as keyParts } from '../target/bindings/full/shardscope.js';
import { encode } from './codec.js';
import { fullEngine, memory } from './engine.js';
import type { Move, Report, Scenario, Step, SvgOptions } from './types.js';

/** Keys are handed over this many at a time. */
const BATCH = 2048;
/** And lines, about this many bytes at a time. */
const STRETCH = 1 << 17;
const encoder = new TextEncoder();

/** Loads the WASM. It finds its own file, in a browser and in Node. */
export async function init(): Promise<void> {
  await fullEngine();
}

function checkStarted(): void {
  if (!memory) throw new Error('call and await init() first');
}

/** Reads a dump of a cluster, in any of the formats that the playground takes. */
export function readCluster(text: string): { scenario: Scenario; warnings: string[] } {
  checkStarted();
  if (typeof text !== 'string') throw new Error('readCluster takes text');
  return JSON.parse(cluster(text)) as { scenario: Scenario; warnings: string[] };
}

/** Reads keys from lines, from the output of KEYS or, given a column's header, from a CSV or TSV. Repeats count once. */
export function readKeys(bytes: Uint8Array, { column }: { column?: string } = {}): string[] {
  checkStarted();
  if (!(bytes instanceof Uint8Array)) throw new Error('readKeys takes a Uint8Array');
  if (column !== undefined && typeof column !== 'string') throw new Error("column must be a header's text");
  return ([] as string[]).concat(...keyParts(bytes, column).map((part) => JSON.parse(part) as string[]));
}

function checkKey(key: unknown): asserts key is string {
  if (typeof key !== 'string') throw new Error(`a key must be text, not ${key === null ? 'null' : typeof key}`);
}

function checkCount(name: string, count: number): number {
  if (!(count >= 0 && (Number.isInteger(count) || count === Infinity))) {
    throw new Error(`${name} must be a whole number of at least 0, not ${count}`);
  }
  return Math.min(count, 2 ** 31);
}

export class Simulation {
  #core: Core | undefined;
  #report = '';
  #names: string[] = [];
  /** The core's room for keys. It is emptied when WASM memory grows, and made again then. */
  #inbox: Uint8Array = new Uint8Array(0);
  #words = new DataView(this.#inbox.buffer);

  /** Runs a scenario to the end of its steps. */
  constructor(scenario: Scenario = {}) {
    checkStarted();
    this.#core = new Core(...encode(scenario));
    this.#keep(this.#core.report());
  }

  #live(): Core {
    if (!this.#core) throw new Error('this Simulation has been freed');
    return this.#core;
  }

  #keep(json: string): Report {
    const report = JSON.parse(json) as Report;
    this.#report = json;
    this.#names = report.servers.map((server) => server.name);
    return report;
  }

  /** The Report of the latest step. */
  get report(): Report {
    return JSON.parse(this.#live() && this.#report) as Report;
  }

  /** The scenario so far, with every step that was applied. */
  get scenario(): Scenario {
    return JSON.parse(this.#live().scenario()) as Scenario;
  }

  /** Takes one more step. If it throws, nothing has changed. */
  apply(step: Step): Report {
    return this.#keep(this.#live().apply(...encode(step)));
  }

  /** The inbox, with room for a text of so many UTF-16 units. */
  #room(length: number): Uint8Array {
    if (this.#inbox.length <= length * 3) {
      const size = Math.max(length * 4, 1 << 16);
      const address = this.#live().inbox(size) >>> 0;
      this.#inbox = new Uint8Array(memory!.buffer, address, size);
      this.#words = new DataView(memory!.buffer, address, size);
    }
    return this.#inbox;
  }

  /** Writes a key into the inbox, and returns its length in bytes. */
  #write(key: string): number {
    const length = key.length;
    const inbox = this.#room(length);
    // For short ASCII keys, packing four letters to a word is several times quicker than a call to the encoder.
    if (length >= 4 && length <= 48 && key.charCodeAt(0) < 0x80) {
      const words = this.#words;
      let all = 0;
      // The last word overlaps the one before, so that there is one loop whose end can't be predicted, not two.
      for (let end = length; end > 0; end -= 4) {
        const index = (end - 4) & ~((end - 4) >> 31);
        const a = key.charCodeAt(index), b = key.charCodeAt(index + 1), c = key.charCodeAt(index + 2), d = key.charCodeAt(index + 3);
        all |= a | b | c | d;
        words.setInt32(index, a | (b << 8) | (c << 16) | (d << 24), true);
      }
      if (all < 0x80) return length;
    }
    return encoder.encodeInto(key, inbox).written;
  }

  /** The name of the server that owns any key, or null. */
  owner(key: string): string | null {
    checkKey(key);
    return this.#names[this.#live().owner(this.#write(key))] ?? null;
  }

  /** For each key, or each line of bytes, its owner's position in `report.servers`: 65535 for none. */
  owners(keys: readonly string[] | Uint8Array): Uint16Array {
    if (keys instanceof Uint8Array) return this.#ownersOfLines(keys);
    if (!Array.isArray(keys)) throw new Error('owners takes a list of keys, or a Uint8Array with one key a line');
    const core = this.#live();
    const owners = new Uint16Array(keys.length);
    const lengths = new Uint32Array(Math.min(BATCH, keys.length));
    // Keys that aren't ASCII need line ends, to be told apart and to keep halves of surrogate pairs apart.
    let ending = '';
    for (let first = 0; first < keys.length; ) {
      const count = Math.min(BATCH, keys.length - first);
      // One call to the encoder for the whole batch. Adding strings up is quicker than `join`.
      let text = '';
      for (let index = 0; index < count; index++) {
        const key: unknown = keys[first + index];
        checkKey(key);
        lengths[index] = key.length;
        text = text + key + ending;
      }
      const { written } = encoder.encodeInto(text, this.#room(text.length));
      const isAscii = written === text.length;
      if (isAscii || ending) {
        owners.set(core.owners(lengths.subarray(0, count), written, ending !== ''), first);
        first += count;
      }
      ending = isAscii ? '' : '\n';
    }
    return owners;
  }

  /** In stretches, which stay in the processor's cache and spare WASM a copy of the whole text. */
  #ownersOfLines(text: Uint8Array): Uint16Array {
    const parts: Uint16Array[] = [];
    for (let start = 0; ; ) {
      const end = text.indexOf(10, start + STRETCH) + 1 || text.length;
      // Later stretches start on the line end before them, so that only the first can have a byte order mark.
      parts.push(this.#live().ownersOfLines(text.subarray(start, end)).subarray(start && 1));
      if (end === text.length) break;
      start = end - 1;
    }
    const owners = new Uint16Array(parts.reduce((count, part) => count + part.length, 0));
    let filled = 0;
    for (const part of parts) {
      owners.set(part, filled);
      filled += part.length;
    }
    return owners;
  }

  /** A key's owner, then its replicas. */
  copies(key: string): string[] {
    checkKey(key);
    return this.#live().copies(key);
  }

  /** The keys that the latest step moved, in the order of the scenario's keys. */
  moves({ offset = 0, limit = Infinity }: { offset?: number; limit?: number } = {}): Move[] {
    const flat = JSON.parse(this.#live().moves(checkCount('offset', offset), checkCount('limit', limit))) as string[];
    const move = (_: unknown, index: number) => ({ key: flat[index * 3]!, from: flat[index * 3 + 1]!, to: flat[index * 3 + 2]! });
    return Array.from({ length: flat.length / 3 }, move);
  }

  /** Under slots, one node's reply to GET, SET, MGET, ASKING or READONLY, as the server words it. */
  request(node: string, command: readonly string[]): string {
    if (typeof node !== 'string') throw new Error("request takes a node's name, then a command");
    return this.#live().request(node, encode(command)[0]);
  }

  /** The figure as SVG text. */
  svg(options: SvgOptions = {}): string {
    return this.#live().svg(encode(options)[0]);
  }

  /** Gives the simulation's memory back. */
  free(): void {
    this.#core?.free();
    this.#core = undefined;
  }
}
