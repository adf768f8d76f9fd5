// A real Valkey cluster, and a client that follows no redirections.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { eventually } from './figure.js';
import { folder } from './kit.js';
import { program, run } from './programs.js';
import { freePorts, start } from './servers.js';

const SERVER = await program('valkey-server', { conda: ['valkey-server=9.1'] });
export const CLI = join(dirname(SERVER), 'valkey-cli');

/** The RESP2 reply that starts at `at` and where it ends, or nothing if more bytes are needed. */
function parse(bytes, at) {
  let end = bytes.indexOf('\r\n', at) + 2;
  if (end < 2) return undefined;
  const [kind, line] = [String.fromCharCode(bytes[at]), bytes.toString('utf8', at + 1, end - 2)];
  const size = Number(line);
  if (kind === '+') return [line, end];
  if (kind === '-') return [new Error(line), end];
  if (kind === ':') return [size, end];
  if (size < 0) return [null, end];
  if (kind === '$') return end + size + 2 <= bytes.length ? [bytes.toString('utf8', end, end + size), end + size + 2] : undefined;
  const items = [];
  while (items.length < size) {
    const item = parse(bytes, end);
    if (!item) return undefined;
    items.push(item[0]);
    end = item[1];
  }
  return [items, end];
}

/** One connection. `ask` gives an error reply as a value, and `call` throws it. */
export async function client(port) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).unref();
  await once(socket, 'connect');
  const waiting = [];
  let unread = Buffer.alloc(0);
  socket.on('data', (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    for (let reply; (reply = parse(unread, 0)); unread = unread.subarray(reply[1])) waiting.shift()(reply[0]);
  });
  const abandon = (error) => waiting.splice(0).forEach((give) => give(error));
  socket.on('error', abandon).on('close', () => abandon(new Error('the connection closed')));
  const ask = (...words) =>
    new Promise((give) => {
      waiting.push(give);
      const parts = words.map((word) => `$${Buffer.byteLength(String(word))}\r\n${word}\r\n`);
      socket.write(`*${words.length}\r\n${parts.join('')}`, (error) => error && abandon(error));
    });
  const call = (...words) => ask(...words).then((reply) => (reply instanceof Error ? Promise.reject(reply) : reply));
  return { ask, call };
}

/** An empty node that is in no cluster yet. */
export async function startNode(t) {
  const [port, bus] = await freePorts(2);
  const all = { port, bind: '127.0.0.1', save: '', 'cluster-enabled': 'yes', 'cluster-port': bus, 'repl-diskless-sync-delay': 0, 'enable-debug-command': 'local' };
  const server = start(t, SERVER, Object.entries(all).flatMap(([name, value]) => [`--${name}`, String(value)]), { cwd: folder() });
  await eventually(() => assert.ok(server.hasEnded() || server.printed().includes('Ready to accept'), server.printed()));
  // Another connection can take a port before the server does.
  if (server.printed().includes('Address already in use')) return startNode(t);
  assert.ok(!server.hasEnded(), server.printed());
  const connection = await client(port);
  return { ...connection, port, address: `127.0.0.1:${port}`, id: await connection.call('CLUSTER', 'MYID'), stop: server.stop };
}

/** What a node knows of its cluster, from id to flags, primary and slots. */
export async function view(node) {
  const lines = (await node.call('CLUSTER', 'NODES')).trim().split('\n').map((line) => line.split(' '));
  return Object.fromEntries(lines.map((it) => [it[0], { flags: it[2].replace('myself,', ''), primary: it[3], slots: it.slice(8).join(',') }]));
}

/** Waits until every node has the same view, and calls the cluster 'ok' or 'fail'. */
export function agreed(nodes, state = 'ok') {
  return eventually(async () => {
    const [first, ...others] = await Promise.all(nodes.map(view));
    for (const other of others) assert.deepEqual(other, first);
    for (const node of nodes) assert.match(await node.call('CLUSTER', 'INFO'), new RegExp(`cluster_state:${state}`));
    return first;
  });
}

/** Runs `--cluster create`. Each shard is a primary and then its replicas. */
export async function startCluster(t, { shards, replicas = 0 }) {
  const nodes = [];
  while (nodes.length < shards * (1 + replicas)) nodes.push(await startNode(t));
  await run(CLI, ['--cluster', 'create', ...nodes.map((node) => node.address), '--cluster-replicas', String(replicas), '--cluster-yes']);
  for (const replica of nodes.slice(shards)) await eventually(async () => assert.match(await replica.call('INFO', 'replication'), /master_link_status:up/));
  const known = await agreed(nodes);
  return nodes.slice(0, shards).map((primary) => [primary, ...nodes.filter((node) => known[node.id].primary === primary.id)]);
}

/** Offers each key to every primary, so that the cluster alone decides where it goes. */
export async function load(primaries, keys) {
  const replies = await Promise.all(primaries.flatMap((node) => keys.map((key) => node.ask('SET', key, `value of ${key}`))));
  assert.equal(replies.filter((reply) => reply === 'OK').length, keys.length);
}
