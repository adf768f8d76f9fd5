/**
 * Making a million strings would block the page. So a script gets such a list as a view: an array that leaves the keys in
 * WASM, and makes only those that are read.
 */

import type { Listed } from '../target/bindings/lean/shardscope.js';

/** `{list, bytes, requests}` */
export type Columns = Record<string, unknown[]>;

const SLICE = 256;
/** Any of these needs the view to hold its items, as other arrays do. */
const FILLING = ['ownKeys', 'defineProperty', 'deleteProperty', 'preventExtensions'] as const;

/** What each view shows, until it is filled. */
const sources = new WeakMap<object, { listed: Listed; column: string }>();
/** The array behind each view that is filled, which is far quicker to copy than the view. */
const filled = new WeakMap<object, unknown[]>();

export const isListed = (given: object): given is Listed => 'share' in given;

const itemsOf = (listed: Listed, column: string, first: number, count: number) => JSON.parse(listed.json(column, first, count)) as unknown[];

function viewOf(listed: Listed, column: string): unknown[] {
  const count = listed.count();
  let [first, slice] = [0, [] as unknown[]];
  const item = (index: number) => {
    if (index < first || index >= first + slice.length) slice = itemsOf(listed, column, (first = index - (index % SLICE)), SLICE);
    return slice[index - first];
  };
  const isIndex = (name: string | symbol) => typeof name === 'string' && Number(name) < count && String(Number(name) >>> 0) === name;
  // The two ways to read it all that are used most needn't pass a trap for every item.
  const own = {
    length: count,
    toJSON: () => itemsOf(listed, column, 0, count),
    *[Symbol.iterator]() {
      let index = 0;
      while (index < count && sources.has(view)) yield item(index++);
      while (index < view.length) yield view[index++];
    },
  };
  const handler: ProxyHandler<unknown[]> = {
    get: (items, name): unknown => (isIndex(name) ? item(Number(name)) : Reflect.get(Object.hasOwn(own, name) ? own : items, name)),
    has: (items, name) => isIndex(name) || name in items,
    getOwnPropertyDescriptor: (items, name) => {
      const isItem = isIndex(name);
      return isItem || name === 'length' ? { value: Reflect.get(view, name) as unknown, writable: true, enumerable: isItem, configurable: isItem } : undefined;
    },
  };
  for (const trap of FILLING) {
    handler[trap] = (items: unknown[], ...rest: unknown[]) => {
      for (let index = 0; index < count; index++) items.push(item(index));
      for (const name of Object.keys(handler)) Reflect.deleteProperty(handler, name);
      sources.delete(view);
      filled.set(view, items);
      return Reflect.apply(Reflect[trap], undefined, [items, ...rest]) as never;
    };
  }
  const view: unknown[] = new Proxy([], handler);
  sources.set(view, { listed, column });
  return view;
}

/** A list as a scenario has it. Views have a handle of their own, so `listed` may then be freed. */
export function keysOf(listed: Listed, asViews: boolean): unknown[] | Columns {
  const [shared, columns] = [asViews && listed.share(), listed.columns()];
  const make = (column: string) => (shared ? viewOf(shared, column) : itemsOf(listed, column, 0, listed.count()));
  return columns.length === 1 ? make('list') : Object.fromEntries(columns.map((column) => [column, make(column)]));
}

/** If this is a view that hasn't been changed, another like it. */
export function sameView(column: unknown[]): unknown[] | undefined {
  const source = sources.get(column);
  return source && viewOf(source.listed, source.column);
}

export const copyOf = (column: unknown[]): unknown[] => [...(filled.get(column) ?? column)];

/** The list in WASM that these columns are views of, if they are all of it. It needn't be read again. */
export function listedOf(columns: Record<string, unknown>): Listed | undefined {
  const sourceOf = (column: string) => sources.get(columns[column] as object);
  const listed = sourceOf('list')?.listed;
  const isOwn = (column: string) => sourceOf(column)?.listed === listed && sourceOf(column)?.column === column;
  return listed?.columns().length === Object.keys(columns).length && Object.keys(columns).every(isOwn) ? listed : undefined;
}
