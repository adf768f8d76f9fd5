// What the benchmarks share: key shapes, a timer and a table.
import { createHash } from 'node:crypto';

const hex = (index) => createHash('md5').update(String(index)).digest('hex');
const WORDS = ['東京', '大阪', '注文', '顧客', '在庫', '商品', '配送'];

export const SHAPES = {
  // 10 to 20 bytes, in an order that no cache or branch predictor can learn.
  ids: (index) => `${['user:', 'cart:', 'session:', 'order:line:'][parseInt(hex(index)[0], 16) & 3]}${10_000 + index * 7}`,
  uuids: (index) => hex(index).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  urls: (index) => `https://shop.example/catalogue/${index % 977}/item/${index}?ref=${hex(index).slice(0, index % 24)}`,
  japanese: (index) => `${WORDS[index % 7]}:${WORDS[index % 5]}:${index}`,
  tagged: (index) => `{user:${index >> 2}}:${['cart', 'name', 'feed', 'auth'][index % 4]}`,
};

/** The keys as bytes, one a line, and as flat strings, as they would be after reading a file. */
export function makeKeys(shape, count) {
  const parts = [];
  const strings = [];
  for (let first = 0; first < count; first += 100_000) {
    const part = Array.from({ length: Math.min(100_000, count - first) }, (_, index) => SHAPES[shape](first + index));
    parts.push(Buffer.from(part.join('\n') + '\n'));
    for (const key of JSON.parse(JSON.stringify(part))) strings.push(key);
  }
  return { strings, bytes: Buffer.concat(parts) };
}

export const serverNames = (count) => Array.from({ length: count }, (_, index) => `10.0.${index >> 8}.${index & 255}:11211`);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const ROUNDS = 5;

/** The median milliseconds of `work`, over at most 40 runs in about 70 ms. `undo` is not timed. */
export function time(work, undo = () => {}) {
  const runs = [];
  for (const begun = performance.now(); runs.length < 40 && performance.now() - begun < 70; ) {
    const start = performance.now();
    work();
    runs.push(performance.now() - start);
    undo();
  }
  return median(runs);
}

/** The median of what each timer gives. They take turns, so that a busy moment slows them all, for five rounds or eight seconds. */
export function inTurns(timers) {
  const rounds = [];
  for (const begun = performance.now(); rounds.length < ROUNDS && performance.now() - begun < 8000; ) rounds.push(timers.map((timer) => timer()));
  return timers.map((_, index) => median(rounds.map((times) => times[index])));
}

export const round = (number) => (number >= 100 ? Math.round(number).toLocaleString('en') : number.toPrecision(number >= 10 ? 3 : 2));

export function printTable(title, header, rows) {
  console.log(`\n### ${title}\n`);
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}
