import type { Env } from '../core/words.ts';

/** By these git finds its settings, its filters and its remotes. */
const STEERING =
  /^(PATH|HOME|XDG_CONFIG_HOME|GNUPGHOME|SSH_(AUTH_SOCK|ASKPASS)|(https?|all|no)_proxy|GIT_(CONFIG_\w+|LFS_\w+|SSH\w*|SSL_\w+|ASKPASS|PROXY_\w+|ALLOW_PROTOCOL|ATTR_NOSYSTEM))$/i;

/** For a git that writes a checkout on someone's behalf: their shell's variables, in place of those that we were started with. */
export function gitVariablesOf(shell: Env): NodeJS.ProcessEnv {
  const names = Object.keys({ ...process.env, ...shell }).filter((name) => STEERING.test(name));
  return {
    ...Object.fromEntries(names.map((name) => [name, shell[name]])),
    PATH: shell.PATH ?? process.env.PATH,
  };
}

/** The variables that add these settings to those which `env` has. */
export function configEnv(env: NodeJS.ProcessEnv, settings: Record<string, string>): Record<string, string> {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = Object.entries(settings);
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(first + added.length)],
    ...added.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${first + at}`, key],
      [`GIT_CONFIG_VALUE_${first + at}`, value],
    ]),
  ]);
}

/** `theirs`, and over it `ours`, whose settings were numbered to follow those of this process. */
export function layered(theirs: NodeJS.ProcessEnv | undefined, ours: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!theirs) return ours;
  const settings: Record<string, string> = {};
  for (let at = Number(process.env.GIT_CONFIG_COUNT) || 0; at < Number(ours.GIT_CONFIG_COUNT); at++)
    settings[ours[`GIT_CONFIG_KEY_${at}`] ?? ''] = ours[`GIT_CONFIG_VALUE_${at}`] ?? '';
  const others = Object.entries(ours).filter(([name]) => !name.startsWith('GIT_CONFIG_'));
  return { ...theirs, ...Object.fromEntries(others), ...configEnv(theirs, settings) };
}
