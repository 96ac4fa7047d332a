import { join, resolve } from 'node:path';
import type { SavedConfig } from '../core/config.ts';
import { badInput } from '../core/problem.ts';
import type { Env } from '../core/words.ts';
import type { Agent } from './adapter.ts';
import { homeOf, takeFlag } from './settings.ts';

type Entries = Pick<SavedConfig, 'agents'>;

/** A value that is only this stands for that variable, so that no key has to be in panefleet.json. */
const REFERENCE = /^\$\{?(\w+)\}?$/;

const entryOf = ({ agents }: Entries, name: string) =>
  Object.hasOwn(agents, name) ? agents[name] : undefined;

/** The client's environment with the `env` of the agent's entry. */
export function agentEnvironment(config: Entries, name: string, client: Env): Env {
  const expanded = Object.entries(entryOf(config, name)?.env ?? {}).map(([key, value]) => {
    const named = REFERENCE.exec(value)?.[1];
    if (named) return [key, client[named] ?? ''];
    return [key, value.startsWith('~/') ? join(homeOf(client), value.slice(1)) : value];
  });
  return { ...client, ...Object.fromEntries(expanded) };
}

/** Without its key or its folder, a CLI would go on under some other login. */
export function requireReferences(config: Entries, name: string, client: Env): void {
  for (const [key, value] of Object.entries(entryOf(config, name)?.env ?? {})) {
    const named = REFERENCE.exec(value)?.[1];
    if (named && !client[named])
      throw badInput(
        `The agent "${name}" takes ${key} from $${named}, which is not set.\nSet it, or change "env" in panefleet.json.`,
      );
  }
}

/** The folders that choose its login. One that is left to the CLI is empty. */
export const accountOf = ({ adapter }: Agent, env: Env, root: string): Env =>
  Object.fromEntries((adapter.homes ?? []).map((name) => [name, env[name] ? resolve(root, env[name]) : '']));

/** To name even the usual folder changes where some CLIs look, so an empty one is taken out. */
export const underAccount = (env: Env, account: Env): Env =>
  Object.fromEntries(Object.entries({ ...env, ...account }).filter(([name]) => account[name] !== ''));

/** The agent with that model, or else its entry's, in its arguments. */
export function withModel(config: Entries, agent: Agent, wanted?: string): Agent {
  const model = wanted ?? entryOf(config, agent.name)?.model;
  if (!model) return agent;
  const others = takeFlag(takeFlag(agent.args, '--model').rest, '-m').rest;
  return { ...agent, args: agent.adapter.withModel?.(agent.args, model) ?? [...others, `--model=${model}`] };
}
