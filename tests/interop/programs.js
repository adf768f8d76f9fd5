// Finds the programs that the tests need, and installs those that are missing.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { accessSync, constants, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** The folder that scripts/tools.sh installs into. */
export const TOOLS = process.env.SHARDSCOPE_TOOLS || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'shardscope');

/** Runs a command to its end, and returns its standard output. If it fails, the error holds all that it printed. */
export async function run(command, args, { cwd, env } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let [output, everything] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (everything += text));
  const [code, signal] = await once(child, 'close');
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} ended with ${signal ?? code}:\n${everything}`);
  return output;
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Debian keeps servers in /usr/sbin, which only root has on PATH. */
function find(name, ...first) {
  const folders = [...first, ...process.env.PATH.split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

async function aptInstall(packages) {
  if (process.getuid?.() !== 0 || !find('apt-get')) throw new Error(`only root on Debian can run apt-get install ${packages.join(' ')}`);
  await run('apt-get', ['update', '-qq']);
  await run('apt-get', ['install', '-qq', '-y', ...packages], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
}

const INSTALLERS = {
  apt: aptInstall,
  conda: (packages, home) => run('micromamba', ['create', '-q', '-y', '-p', home, '-c', 'conda-forge', ...packages]),
  cargo: (crates, home) => run('cargo', ['install', '--root', home, ...crates]),
};

/**
 * The path of a program: one that was installed before, one on PATH, or else a new one from the first source that works.
 *
 *     await program('nginx', { apt: ['nginx'], conda: ['nginx'] });
 *     await program('mdbook', { conda: ['mdbook=0.5.2'], cargo: ['mdbook@0.5.2'] });
 */
export async function program(name, sources) {
  const home = (source) => join(TOOLS, `${source}-${sources[source].join('-').replace(/[^\w.]+/g, '-')}`);
  const look = () => find(name, ...Object.keys(sources).map((source) => join(home(source), 'bin')));
  const failures = [];
  for (const [source, packages] of Object.entries(sources)) {
    if (look()) break;
    await INSTALLERS[source](packages, home(source)).catch((error) => failures.push(`${source}: ${error.message}`));
  }
  if (!look()) throw new Error([`${name} is not on PATH, and could not be installed.`, ...failures].join('\n'));
  return look();
}

/** The path of a program in a Python environment that holds requirements.txt. */
export async function pythonProgram(name) {
  const requirements = join(import.meta.dirname, 'requirements.txt');
  const home = join(TOOLS, `python-${createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12)}`);
  const [python, complete] = [join(home, 'bin/python'), join(home, 'complete')];
  if (!existsSync(complete) || !isExecutable(python)) {
    const base = await program('python3', { apt: ['python3-venv'], conda: ['python=3.11'] });
    const create = () => run(base, ['-m', 'venv', '--clear', home]);
    // Debian's Python comes without the part that makes environments.
    await create().catch(() => aptInstall(['python3-venv']).then(create));
    await run(python, ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
    writeFileSync(complete, '');
  }
  return join(home, 'bin', name);
}
