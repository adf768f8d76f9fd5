/** Scenarios and steps on their way into WASM and out of it. */

import type { Listed } from '../target/bindings/lean/shardscope.js';
import { type Columns, copyOf, isListed, keysOf, listedOf, sameView } from './views.js';

/** Keys that travel beside some JSON, since they would be slow to write in it and to read back. */
export type Attachment = Uint8Array | unknown[] | Columns | Listed;

const ATTACHMENT = '\0attachment';
const LONG_LIST = 2000;
/** Larger than the most key bytes that a scenario can hold, with room for line ends and quotes. */
export const LARGEST_FILE = 2 ** 30;
/** The most keys, and bytes of them, that can be made into strings well within 50 ms. */
const MOST_MADE = { count: 100_000, bytes: 5_000_000 };

const COLUMNS = ['bytes', 'requests'];
const isAmount = (amount: unknown) => typeof amount === 'number' && amount >= 0 && amount <= 1e15;

/** A copy of a column of text or of amounts, if that is all it holds. */
function copyColumn(column: unknown, isText: boolean): unknown[] | undefined {
  if (!Array.isArray(column)) return undefined;
  const view = sameView(column);
  if (view) return (typeof view[0] === 'string') === isText ? view : undefined;
  const copy = copyOf(column);
  // `every` takes three times as long.
  for (let index = 0; index < copy.length; index++) {
    if (isText ? typeof copy[index] !== 'string' : !isAmount(copy[index])) return undefined;
  }
  return copy;
}

/** A copy of a long list of keys, or of `{list, bytes, requests}`. One with a fault stays in the JSON, where the error can say which step it is in. */
function copyLong(keys: unknown): Attachment | undefined {
  const isBare = keys instanceof Set || Array.isArray(keys);
  const given = isBare ? { list: keys instanceof Set ? [...(keys as Set<unknown>)] : keys } : keys;
  const entries = Object.entries(given && Object.hasOwn(given, 'list') ? given : {}).filter(([, column]) => column !== undefined);
  const listed = listedOf(Object.fromEntries(entries));
  if (listed) return listed;
  const { list, ...amounts } = Object.fromEntries(entries.map(([name, column]) => [name, copyColumn(column, name === 'list')]));
  const isSound = ([name, column]: [string, unknown[] | undefined]) => COLUMNS.includes(name) && column?.length === list?.length;
  if (!list || list.length < LONG_LIST || !Object.entries(amounts).every(isSound)) return undefined;
  return isBare ? list : { list, ...amounts };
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

type Holder = { keys?: unknown; steps?: ({ set?: Holder } | null)[] } | null | undefined;

/** Undoes `encode` for a scenario. What it returns shares nothing that can be changed with the attachments. */
export function decode(json: string, attachments: Attachment[]): unknown {
  const scenario = JSON.parse(json) as Holder;
  const total = (measure: 'count' | 'bytes') => attachments.filter(isListed).reduce((sum, listed) => sum + listed[measure](), 0);
  const asViews = total('count') > MOST_MADE.count || total('bytes') > MOST_MADE.bytes;
  const sets = Array.isArray(scenario?.steps) ? scenario.steps.map((step) => step?.set) : [];
  for (const holder of [scenario, ...sets]) {
    const attachment = attachments[(holder?.keys as Record<string, number> | undefined)?.[ATTACHMENT] ?? -1];
    if (holder && attachment) holder.keys = isListed(attachment) ? keysOf(attachment, asViews) : (copyLong(attachment) ?? structuredClone(attachment));
  }
  return scenario;
}
