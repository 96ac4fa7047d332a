import { existsSync } from 'node:fs';
import { defaultBuilder, findProgram, resolveAgent } from '../agents/resolve.ts';
import { configFile, readConfig } from '../config/read.ts';
import { type Config, configSchema } from '../core/config.ts';
import { failed, messageOf } from '../core/problem.ts';
import { counted, shortSha } from '../core/text.ts';
import { BUILT_IN_AGENTS } from '../core/words.ts';
import { headState } from '../git/head.ts';
import { gitIdentity } from '../git/identity.ts';
import { git } from '../git/run.ts';
import { formatCap } from '../ledger/cap.ts';
import { readHeader } from '../ledger/read.ts';
import { checkTmux } from '../panes/client.ts';
import { query } from '../supervisor/client.ts';
import type { FleetPaths } from '../supervisor/paths.ts';
import { currentFleet } from './fleet.ts';

/** A `note` is something missing that a fleet can do without. */
export type Finding = { name: string; result: 'ok' | 'note' | 'fail'; detail: string };

/** Looks at everything that a fleet needs. It starts nothing, and one fault hides no other. */
export async function examine(): Promise<Finding[]> {
  const findings: Finding[] = [];
  async function check<Value>(
    name: string,
    look: () => Value | Promise<Value>,
    wording: (value: Value) => string,
    fault: Finding['result'] = 'fail',
  ): Promise<Value | null> {
    try {
      const value = await look();
      findings.push({ name, result: 'ok', detail: wording(value) });
      return value;
    } catch (error) {
      findings.push({ name, result: fault, detail: messageOf(error) });
      return null;
    }
  }

  await check('tmux', checkTmux, String);
  const hasGit = await check('git', gitVersion, String);
  const fleet = hasGit ? await check('repository', currentFleet, ({ root }) => root, 'note') : null;
  if (hasGit)
    await check(
      'identity',
      () => gitIdentity(fleet?.root ?? '/'),
      ({ name, email }) => `${name} <${email}>`,
      fleet ? 'fail' : 'note',
    );
  if (fleet) await check('HEAD', () => headOf(fleet), String);

  const config =
    (fleet &&
      (await check(
        'config',
        () => readConfig(fleet.root),
        (read) => describeConfig(fleet, read),
      ))) ??
    configSchema.parse({});
  if (fleet) await check('checks', () => checksOf(config), String, 'note');
  const builder = await check(
    'builder',
    () => builderOf(config),
    String,
    Object.keys(config.agents).length > 0 ? 'note' : 'fail',
  );
  const needed = [builder, config.triager, ...config.reviewers].filter((name) => typeof name === 'string');
  for (const name of new Set([...needed, ...Object.keys(config.agents), ...BUILT_IN_AGENTS])) {
    await check(
      `agent ${name}`,
      () => programOf(name, config, fleet?.root),
      String,
      needed.includes(name) ? 'fail' : 'note',
    );
  }

  const view =
    fleet &&
    (await check(
      'journal',
      () => query(fleet, { type: 'status' }),
      (found) =>
        found
          ? `run ${found.run.id}, ${counted(found.units.length, 'unit')}, supervisor ${found.run.supervisorPid ?? 'not running'}`
          : 'no run yet',
    ));
  if (view)
    await check(
      'ledger',
      () => readHeader(view.run.ledger),
      ({ wip }) => `${view.run.ledger}, WIP ${wip ? formatCap(wip) : '-'}`,
    );
  await check('node-pty', loadPty, () => 'loads', 'note');
  return findings;
}

async function gitVersion(): Promise<string> {
  const version = (await git('/', ['--version'])).replace('git version ', '');
  const [major = 0, minor = 0] = version.split('.').map(Number);
  // An older git takes no config from the environment, so it would not see the fence.
  if (major * 100 + minor >= 231) return version;
  throw failed(
    `git ${version} is too old: a worker could push after it reports done.\nInstall git 2.31 or newer.`,
  );
}

const headOf = ({ root }: FleetPaths): Promise<string> =>
  headState(root).then(
    ({ sha, branch }) => `${branch ?? 'detached'} at ${shortSha(sha)}`,
    () =>
      Promise.reject(
        failed('There is no commit to start from.\nMake one: git commit --allow-empty -m Begin'),
      ),
  );

const describeConfig = ({ root }: FleetPaths, { delivery }: Config): string =>
  `${existsSync(configFile(root)) ? configFile(root) : 'no panefleet.json, so the defaults'}, delivery ${delivery}`;

function checksOf({ checks }: Config): string {
  if (checks.length > 0) return checks.join('; ');
  throw failed(
    'None are configured, so nothing runs the tests.\nAdd them to panefleet.json: { "checks": ["npm test"] }',
  );
}

function builderOf({ builder }: Config): string {
  const name = builder ?? defaultBuilder(process.env.PATH);
  if (name) return name;
  throw failed(
    `None of ${BUILT_IN_AGENTS.join(', ')} is on PATH.\nInstall one, or name an agent of your own as "builder" in panefleet.json.`,
  );
}

function programOf(name: string, config: Config, root?: string): string {
  const { program } = resolveAgent(name, config);
  const path = findProgram(program, process.env.PATH, root);
  if (path) return path;
  throw failed(
    `${program} is not ${program.includes('/') ? 'an executable file' : 'on PATH'}. To use this agent, install it.`,
  );
}

const loadPty = (): Promise<unknown> =>
  import('node-pty').catch(() => {
    throw failed(
      'It is not installed, so the dashboard hands the terminal to tmux to attach.\nTo have it: install a C++ compiler, make and Python, then install panefleet again.',
    );
  });
