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
