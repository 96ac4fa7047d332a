import type { Env } from '../../core/words.ts';
import { type Table, tableAt, textsAt } from '../table.ts';

/** How a command reports, is kept to its branch, finds its ports, and is found again at closure. */
const NEEDED = /^(PANEFLEET|GIT_CONFIG_|(PATH|PORT|BASH_ENV)$)/;
const POLICY = 'shell_environment_policy';

/** Overrides that let our variables through the user's `shell_environment_policy`, if they have one. */
export function throughEnvironmentPolicy(env: Env, layers: Table[], args: string[]): string[] {
  const policy = Object.assign({}, ...layers.map((layer) => tableAt(layer, POLICY)));
  if (Object.keys(policy).length === 0 && !args.some((arg) => arg.includes(POLICY))) return [];
  const ours = Object.entries(env).filter(([name]) => NEEDED.test(name));
  const names = ours.map(([name]) => name);
  // What is `set` outranks `inherit` and the excludes, but must still be among the only ones included.
  const only = textsAt(policy, 'include_only');
  const isFiltered = Object.values(tableAt(policy, 'filters')).includes('include');
  return [
    ...ours
      .filter(([name]) => !(name in tableAt(policy, 'set')))
      .map(([name, value]) => `${POLICY}.set.${name}=${JSON.stringify(value)}`),
    ...(only.length > 0 ? [`${POLICY}.include_only=${JSON.stringify([...only, ...names])}`] : []),
    ...(isFiltered ? names.map((name) => `${POLICY}.filters.${name}="include"`) : []),
  ];
}
