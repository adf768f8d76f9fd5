/** The WASM instances, which every figure and simulation on a page shares. */

import * as full from '../target/bindings/full/shardscope.js';
import type * as lean from '../target/bindings/lean/shardscope.js';

/** What both builds export. */
export type Engine = Omit<typeof lean, 'default' | 'initSync'>;

/** Where the entry point says that things are. */
export interface Home {
  wasm(): Promise<Response | BufferSource>;
  /** Starts the smaller build that plain figures use, if there is one. */
  lean?: () => Promise<Engine>;
  /** The URL of the site's folder, or '' if that isn't known. */
  site: string;
  standaloneScript(): Promise<string>;
}

export let home: Home;
export let memory: WebAssembly.Memory | undefined;
let startingFull: Promise<Engine> | undefined;
let startingLean: Promise<Engine> | undefined;

/** Told of a panic, after which an instance can't go on. */
export const panicListeners = new Set<(engine: Engine, message: string) => void>();

export function setHome(given: Home): void {
  home = given;
}

export function isFull(engine: Engine): boolean {
  return engine === full;
}

function watched(engine: Engine): Engine {
  engine.onPanic((message: string) => queueMicrotask(() => panicListeners.forEach((listen) => listen(engine, message))));
  return engine;
}

export function fullEngine(): Promise<Engine> {
  startingFull ??= full.default({ module_or_path: home.wasm() }).then(
    (instance) => {
      memory = instance.memory;
      return watched(full);
    },
    (error: unknown) => {
      // A failed download may be tried again.
      startingFull = undefined;
      throw error;
    },
  );
  return startingFull;
}

/** The full build if something has needed it already, and otherwise the lean one. */
export function anyEngine(): Promise<Engine> {
  const forget = (error: unknown) => {
    startingLean = undefined;
    throw error;
  };
  return startingFull ?? (startingLean ??= home.lean?.().then(watched, forget)) ?? fullEngine();
}

/** Keys that travel beside some JSON, since they would be slow to write in it and to read back. */
export type Attachment = Uint8Array | unknown[] | Record<string, unknown[]>;

const ATTACHMENT = '\0attachment';
const LONG_LIST = 2000;
/** Larger than the most key bytes that a scenario can hold, with room for line ends and quotes. */
export const LARGEST_FILE = 2 ** 30;

const COLUMNS = ['bytes', 'requests'];
const isAmount = (amount: unknown) => typeof amount === 'number' && amount >= 0 && amount <= 1e15;
const isLongList = (list: unknown): list is string[] =>
  Array.isArray(list) && list.length >= LONG_LIST && list.every((key) => typeof key === 'string');

/** A copy of a long list of keys, or of `{list, bytes, requests}`. One with a fault stays in the JSON, where the error can say which step it is in. */
function copyLong(keys: unknown): Attachment | undefined {
  if (keys instanceof Set || Array.isArray(keys)) {
    const copy = [...(keys as Iterable<unknown>)];
    return isLongList(copy) ? copy : undefined;
  }
  const columns = Object.entries(keys && Object.hasOwn(keys, 'list') ? keys : {}).filter(([, column]) => column !== undefined);
  const { list, ...amounts } = Object.fromEntries(columns.map(([name, column]) => [name, Array.isArray(column) ? [...(column as unknown[])] : []]));
  const isSound = ([name, column]: [string, unknown[]]) => COLUMNS.includes(name) && column.length === list?.length && column.every(isAmount);
  return isLongList(list) && Object.entries(amounts).every(isSound) ? { list, ...amounts } : undefined;
}

/** JSON for the engine, and its attachments. If they are read `later`, they are copies, which the caller can't change. */
export function encode(value: unknown, later = false): [string, Attachment[]] {
  const attachments: Attachment[] = [];
  const attach = ([name, field]: [string, unknown]) => {
    const long = name === 'keys' && copyLong(field);
    if (long) attachments.push(long);
    else if (field instanceof Uint8Array) attachments.push(later && field.length <= LARGEST_FILE ? new Uint8Array(field) : field);
    else return [name, field];
    return [name, { [ATTACHMENT]: attachments.length - 1 }];
  };
  const json = JSON.stringify(value, (_, given: unknown) => {
    // JSON would write these as {}, which as keys stands for the default ones.
    if (given instanceof Set) return [...(given as Set<unknown>)];
    if (given instanceof Map || given instanceof ArrayBuffer) throw new Error(`a scenario can't hold ${given.constructor.name}s`);
    // Taken out of their parent, before a Node Buffer can turn itself into a list of numbers.
    if (given && typeof given === 'object' && !Array.isArray(given)) return Object.fromEntries(Object.entries(given).map(attach));
    // JSON would write NaN and Infinity as null, and the error should quote what was given.
    return typeof given === 'bigint' || (typeof given === 'number' && !Number.isFinite(given)) ? String(given) : given;
  });
  return [json ?? 'null', attachments];
}

type Holder = { keys?: Record<string, number>; steps?: ({ set?: Holder } | null)[] } | null | undefined;

/** A field that makes its keys only when it is first read, and lets go of them in WASM once it is read or replaced. */
function lazyField(attachment: Attachment | lean.Listed): PropertyDescriptor {
  let unread: typeof attachment | undefined = attachment;
  let keys: unknown;
  const isListed = (given: object): given is lean.Listed => 'free' in given;
  const set = (value: unknown) => {
    if (unread && isListed(unread)) unread.free();
    [keys, unread] = [value, undefined];
  };
  const get = () => {
    if (unread) set(isListed(unread) ? JSON.parse(unread.json()) : (copyLong(unread) ?? structuredClone(unread)));
    return keys;
  };
  return { get, set };
}

/** Undoes `encode` for a scenario. */
export function decode(json: string, attachments: (Attachment | lean.Listed)[]): unknown {
  const scenario = JSON.parse(json) as Holder;
  const sets = Array.isArray(scenario?.steps) ? scenario.steps.map((step) => step?.set) : [];
  for (const holder of [scenario, ...sets]) {
    const attachment = attachments[holder?.keys?.[ATTACHMENT] ?? -1];
    if (attachment) Object.defineProperty(holder, 'keys', lazyField(attachment));
  }
  return scenario;
}
