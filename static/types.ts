/** The public shapes of scenarios, steps and reports. `docs/reference.md` says what each field means. */

import type { Algorithm, Hash, System, View } from './names.js';

export type { Algorithm, Hash, System, View };

export interface Server {
  name: string;
  weight?: Amount;
  down?: boolean;
  replicas?: Count;
  /** Like `"0-99,200"`. */
  slots?: string;
  tokens?: string[];
}

/** A count, a pattern in which `%d` counts from 0, a list, or bytes with one key a line. */
export type Keys =
  | Count
  | { pattern?: string; count?: Count }
  | string[]
  | { list: string[]; bytes?: Amount[]; requests?: Amount[] }
  | Bytes;

/**
 * Not in a file.
 * @hidden
 */
export type Bytes = Uint8Array;

/**
 * @asType integer
 * @minimum 0
 */
export type Count = number;

/** @minimum 0 */
export type Amount = number;

export interface Traffic {
  writes?: Amount;
  reads?: Amount;
  skew?: Amount;
  celebrity?: Amount;
  itemBytes?: Amount;
  suffix?: 'calculated' | 'random';
}

export interface Model {
  capacity?: Amount;
  clusterMode?: boolean;
  requireFullCoverage?: boolean;
  nodeMemory?: Amount;
  engineVersion?: string;
  largeItems?: Record<string, number>;
  consistentReads?: boolean;
  rangeSize?: Amount;
  shardKey?: string;
  placement?: 'ranged' | 'hashed';
  table?: string[][];
  design?: 'separate-tables' | 'single-table' | 'referenced' | 'embedded';
  orders?: Amount;
  prefer?: 'consistency' | 'availability';
  cutOff?: Amount;
}

export interface Panel {
  algorithm?: Algorithm;
  system?: System | null;
  hash?: Hash;
  vnodes?: Count;
  tableSize?: Count;
  replicas?: Count;
}

export interface Fields extends Panel {
  servers?: Count | (string | Server)[];
  keys?: Keys;
  suffixes?: Count;
  traffic?: Traffic;
  model?: Model;
}

export interface Look {
  view?: View;
  bins?: 'keys' | 'bytes' | 'traffic';
  trace?: string;
  highlight?: string;
  panels?: Panel[];
}

export interface Ask {
  question: string;
  measure?: string;
  choices?: (string | { text: string; below?: Amount })[];
  answer?: Count;
}

export interface Step {
  add?: string | Server;
  remove?: string;
  rename?: { from: string; to: string };
  update?: Server;
  set?: Fields;
  show?: Look & Pick<Panel, 'algorithm' | 'system'>;
  rebalance?: { useEmpty?: boolean; threshold?: Amount };
  split?: { from: string; to: string; by?: 'width' | 'heat' | 'size' };
  merge?: { from: string; to: string };
  fail?: string | string[];
  takeover?: string;
  move?: { slots: string; to: string };
  migrate?: { slot: Count; to: string; phase: 'importing' | 'migrating' | 'snapshot' | 'streaming' | 'paused' | 'done'; keys?: Count };
  request?: { node?: string; command: string[] };
  snapshot?: true;
  /** A refusal is then shown as the step's outcome, and is no error. */
  attempt?: boolean;
  caption?: string;
  ask?: string | Ask;
  task?: { goal: string; measure: string; above?: Amount; below?: Amount };
}

export interface Scenario extends Fields, Look {
  /** For editors. It isn't kept. */
  $schema?: string;
  version?: 1;
  title?: string;
  summary?: string;
  caption?: string;
  steps?: Step[];
  at?: Count;
  /** Keeps the scenario out of links. */
  imported?: boolean;
}

export interface ServerReport {
  name: string;
  keys: number;
  share: number | null;
  slots: string | null;
  traffic: number;
}

export interface Report {
  keys: number;
  moved: number;
  ideal: number | null;
  imbalance: number | null;
  unavailable: number;
  lost: number;
  throttled: number;
  servers: ServerReport[];
}

export interface Move {
  key: string;
  from: string | null;
  to: string | null;
}

export interface SvgOptions {
  width?: number;
  theme?: 'light' | 'dark';
  /** Plays the last change in a loop, with CSS alone. */
  animated?: boolean;
}

/** The `<shard-scope>` element. */
export interface ShardScopeElement extends HTMLElement {
  /** The scenario on show, or null until there is one. If it lists very many keys, its lists are proxies, which can't be cloned. */
  scenario: Scenario | null;
  /** The same as a URL fragment, without its `#`, or null if it is imported or too long for one. */
  link: string | null;
  readonly report: Report | null;
  /** Resolves once the report is complete or the error is shown. Reading it starts a figure that is off screen. */
  readonly ready: Promise<void>;
  /** The height in pixels that suits its width and controls. */
  readonly naturalHeight: number;
  /** Resolves once the first frame of the change is drawn. */
  apply(step: Step): Promise<Report>;
  /** Plays the last change again. */
  replay(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'shard-scope': ShardScopeElement;
  }
  interface HTMLElementEventMap {
    'shardscope-change': CustomEvent<{ readonly report: Report | null }>;
  }
}
