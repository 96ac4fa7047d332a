import type { SavedConfig } from '../../core/config.ts';
import { sandboxAsked } from '../../core/sandbox/asked.ts';
import type { Lack } from '../../core/sandbox/explain.ts';
import type { Adjustments } from '../../core/sandbox/settings.ts';
import type { Env } from '../../core/words.ts';
import { sandboxLack } from '../../sandbox/available.ts';
import { agentLogins } from '../../sandbox/hidden.ts';
import { agentEnvironment } from '../account.ts';
import { defaultBuilder, resolveAgent } from '../resolve.ts';

/** Whose sandbox: an agent by its name, or with `null` that of `setup` and `checks`. */
type Whose = string | null;
type Settings = Pick<SavedConfig, 'agents' | 'sandbox'>;

/** Neither is set where the user wants no sandbox. */
export function sandboxOf(config: Settings, env: Env, whose: Whose): { asked?: Adjustments; lack?: Lack } {
  const agent = whose === null ? undefined : resolveAgent(whose, config);
  const asked = sandboxAsked(config.sandbox, agent && config.agents[agent.name]);
  const needs = agent
    ? agent.adapter.sandboxNeeds(agentEnvironment(config, agent.name, env), agent.args)
    : [];
  if (!asked || !needs) return {};
  const lack = sandboxLack(env, needs);
  return lack ? { lack } : { asked: { ...asked, hide: [...asked.hide, ...otherLogins(config, env)] } };
}

/** The logins that entries bring with their `env`. */
const otherLogins = (config: Settings, env: Env): string[] =>
  Object.keys(config.agents)
    .flatMap((name) => agentLogins(agentEnvironment(config, name, env)))
    .filter((file) => !agentLogins(env).includes(file));

export const isSandboxed = (config: Settings, env: Env, whose: Whose): boolean =>
  sandboxOf(config, env, whose).asked !== undefined;

/** All that a run under this config starts by itself. */
export function sandboxUsers(config: SavedConfig, env: Env): Whose[] {
  const agents = [
    config.builder ?? defaultBuilder(env.PATH),
    config.triager,
    config.planner,
    ...config.reviewers,
  ];
  const lines = config.checks?.length === 0 && !config.setup?.length ? [] : [null];
  return [...new Set(agents.filter((name) => typeof name === 'string')), ...lines];
}

/** What the config asks for and this machine cannot give, if anything. */
export const missingSandbox = (config: SavedConfig, env: Env): Lack | undefined =>
  sandboxUsers(config, env)
    .map((whose) => sandboxOf(config, env, whose).lack)
    .find(Boolean);
