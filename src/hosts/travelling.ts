import { isCredential } from '../agents/credentials.ts';
import { paneEnvironment } from '../agents/environment.ts';
import { resolveAgent } from '../agents/resolve.ts';
import type { Config } from '../core/config.ts';
import type { Env } from '../core/words.ts';
import type { Given } from './requests.ts';

// What of this machine may go to a host.

/** They describe this machine, its session or its network, and the host has its own. */
const OF_THIS_MACHINE =
  /^(_|HOME|USER|LOGNAME|SHELL|SHLVL|HOST(NAME)?|MAIL|TMP(DIR)?|TEMP|(OLD)?PWD|\w*PATH|LANG(UAGE)?|TERM\w*|COLORTERM|(WAYLAND_)?DISPLAY|EDITOR|VISUAL|PAGER|BROWSER|NODE_OPTIONS|(https?|all|no)_proxy|(LC|XDG|SSH|GPG|GIT|DBUS|LD|DYLD|XPC|NVM|CONDA|HOMEBREW|NOMAD|BASH_FUNC|npm|__CF)_.*)$/i;
const PATH_HERE = /^(~|\/|unix:|file:)/;
const GITHUB_NAME = /^(\w+_)?(GH|GITHUB)_\w*(TOKEN|PAT)$|^ACTIONS_/;
export const GITHUB_TOKEN = /\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{50,})/;
const REFERENCE = /^\$\{?(\w+)\}?$/;

const isGitHubs = (name: string, value: string): boolean =>
  GITHUB_NAME.test(name) || GITHUB_TOKEN.test(value);

/** The config and the variables for setup and checks, or for that agent. A credential that its pane would not get stays here. */
export function travelling({ config, env }: Given, secrets: boolean, agent?: string): Given {
  const mayGo = (name: string, value: string): boolean =>
    REFERENCE.test(value) || !(isGitHubs(name, value) || (!secrets && isCredential(name, value)));
  const sent = configToSend(config, mayGo);
  if (!secrets) return { config: sent, env: {} };
  const named = Object.values((agent && config.agents[agent]?.env) || {}).flatMap(
    (value) => REFERENCE.exec(value)?.[1] ?? [],
  );
  const given = paneEnvironment(
    env,
    [...config.passEnv, ...named],
    agent ? resolveAgent(agent, config) : undefined,
  );
  return { config: sent, env: portable(given, config.passEnv) };
}

/** For watching a pane, which takes none of its variables. */
export const forWatching = (config: Config): Config => configToSend(config, () => false);

/** A path goes only if the config names its variable. */
const portable = (env: Env, passEnv: string[]): Env =>
  only(
    env,
    (name, value) =>
      !OF_THIS_MACHINE.test(name) &&
      !isGitHubs(name, value) &&
      (passEnv.includes(name) || !PATH_HERE.test(value)),
  );

/** `keeps` picks among the variables of the agents' entries. */
const configToSend = (config: Config, keeps: (name: string, value: string) => boolean): Config => ({
  ...config,
  hosts: undefined,
  notify: undefined,
  agents: Object.fromEntries(
    Object.entries(config.agents).map(([name, entry]) => [
      name,
      { ...entry, env: entry.env && only(entry.env, keeps) },
    ]),
  ),
});

const only = (env: Env, keeps: (name: string, value: string) => boolean): Env =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => keeps(name, value)));
