import { isWithin } from '../paths.ts';
export type Access = 'write' | 'read' | 'hide';

/** It holds for a real path and all beneath it, until a deeper rule says otherwise. */
export type PathRule = {
  path: string;
  access: Access;
  /** A folder that is written in place of this one, by a sandbox that can mount. */
  standIn?: string;
};

/** What no rule covers may be read. With `hosts` of `null` the network is open. `opened` are the config's `write`. */
export type Policy = { rules: PathRule[]; hosts: string[] | null; opened?: string[] };

export const ruleFor = (rules: PathRule[], path: string): PathRule | undefined =>
  rules.findLast((rule) => isWithin(path, rule.path));

export const accessTo = (rules: PathRule[], path: string): Access => ruleFor(rules, path)?.access ?? 'read';

/** Outer paths first, without the rules that change nothing. Of two for one path, the later holds. */
export function settleRules(wishes: PathRule[]): PathRule[] {
  const latest = [...new Map(wishes.map((rule) => [rule.path, rule])).values()];
  const rules: PathRule[] = [];
  for (const rule of latest.sort((one, other) => one.path.length - other.path.length))
    if (accessTo(rules, rule.path) !== rule.access || rule.standIn) rules.push(rule);
  return rules;
}

export const pathsWith = (rules: PathRule[], access: Access): string[] =>
  rules.filter((rule) => rule.access === access).map(({ path }) => path);
