import { agentEnvironment, requireReferences, withModel } from '../agents/account.ts';
import type { Agent } from '../agents/adapter.ts';
import { paneEnvironment } from '../agents/environment.ts';
import { defaultBuilder, resolveAgent } from '../agents/resolve.ts';
import type { SavedConfig } from '../core/config.ts';
import { failed } from '../core/problem.ts';
import { shellQuote } from '../core/text.ts';
import { BUILT_IN_AGENTS, type BuiltInAgent, type Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { type Finding, finding } from './finding.ts';
import { LOGINS } from './login.ts';
import type { Place } from './places.ts';
import { TRUSTS } from './trust.ts';

type Fault = 'note' | 'fail';

/** Each agent's program; and for those that the config names, the login, the trust and the fallback. */
export async function examineAgents(config: SavedConfig, root?: string): Promise<Finding[]> {
  const builder = config.builder ?? defaultBuilder(process.env.PATH);
  const needed = new Set(
    [builder, config.triager, config.planner, ...config.reviewers].filter((name) => typeof name === 'string'),
  );
  for (const name of needed) needed.add(config.agents[name]?.fallback ?? name);
  const own = Object.keys(config.agents);
  const named = new Set([...needed, ...own, ...own.flatMap((name) => config.agents[name]?.fallback ?? [])]);

  function builderName(): string {
    if (builder) return builder;
    throw failed(
      `None of ${BUILT_IN_AGENTS.join(', ')} is on PATH.\nInstall one, or name an agent of your own as "builder" in panefleet.json.`,
    );
  }
  async function examineAgent(name: string): Promise<Finding[]> {
    const fault = needed.has(name) ? 'fail' : 'note';
    const program = await finding(`agent ${name}`, () => programOf(name, config, root), fault);
    const fallback = config.agents[name]?.fallback;
    return [
      program,
      ...(program.result === 'ok' && named.has(name) ? examineAccount(name, config, root, fault) : []),
      ...(fallback
        ? [await finding(`fallback ${name}`, () => fallbackOf(name, fallback, config), fault)]
        : []),
    ];
  }
  const findings = await Promise.all([
    // With agents of their own, a person can name one for each unit.
    finding('builder', builderName, own.length > 0 ? 'note' : 'fail'),
    ...[...new Set([...named, ...BUILT_IN_AGENTS])].map(examineAgent),
  ]);
  return findings.flat();
}

function programOf(name: string, config: SavedConfig, root?: string): string {
  const { program } = resolveAgent(name, config);
  requireReferences(config, name, process.env as Env);
  const path = findProgram(program, agentEnvironment(config, name, process.env as Env).PATH, root);
  if (path) return path;
  throw failed(
    `${program} is not ${program.includes('/') ? 'an executable file' : 'on PATH'}. To use this agent, install it.`,
  );
}

/** The CLI that an agent is a variant of. A `command` is none, whatever it runs. */
function cliOf(name: string, { agents }: SavedConfig): BuiltInAgent | undefined {
  const entry = agents[name];
  return entry?.command ? undefined : (entry?.use ?? BUILT_IN_AGENTS.find((known) => known === name));
}

function examineAccount(
  name: string,
  config: SavedConfig,
  root: string | undefined,
  fault: Fault,
): Finding[] {
  const cli = cliOf(name, config);
  if (!cli) return [];
  const place = placeOf(withModel(config, resolveAgent(name, config)), config, root ?? process.cwd());
  const login = LOGINS[cli](place);
  const findings: Finding[] = [
    'found' in login
      ? { name: `login ${name}`, result: 'ok', detail: login.found }
      : login.mayBeUnseen
        ? {
            name: `login ${name}`,
            result: 'note',
            detail: `None is in its own files and variables.\nIf it has none elsewhere: ${login.mend}`,
          }
        : { name: `login ${name}`, result: fault, detail: `${login.missing}\n${login.mend}` },
  ];
  if (root === undefined) return findings;
  const untrusted = `It would wait at a dialog about trusting this repository.\nStart it there once, and trust the folder for good: cd ${shellQuote(root)} && ${place.run}`;
  const isTrusted = TRUSTS[cli](place);
  return [
    ...findings,
    {
      name: `trust ${name}`,
      result: isTrusted ? 'ok' : fault,
      detail: isTrusted ? 'it will not ask' : untrusted,
    },
  ];
}

function placeOf(agent: Agent, config: SavedConfig, root: string): Place {
  const entered = Object.keys(config.agents[agent.name]?.env ?? {});
  const given = agentEnvironment(config, agent.name, process.env as Env);
  const env = paneEnvironment(given, [...config.passEnv, ...entered], agent);
  // The entry's other variables may be keys, which are not to be printed.
  const homes = entered.filter((name) => name === 'HOME' || agent.adapter.homes?.includes(name));
  const run = [...homes.map((name) => `${name}=${shellQuote(env[name] ?? '')}`), agent.program].join(' ');
  return { env, args: agent.args, root, run };
}

function fallbackOf(name: string, fallback: string, config: SavedConfig): string {
  resolveAgent(fallback, config);
  const account = (each: string) => {
    const env = Object.entries(config.agents[each]?.env ?? {}).sort();
    return JSON.stringify([cliOf(each, config) ?? { each }, env]);
  };
  if (account(name) !== account(fallback)) return fallback;
  throw failed(
    `${fallback} has the same account, so it meets the same limit.\nName another CLI as "fallback", or an agent whose "env" gives it another login.`,
  );
}
