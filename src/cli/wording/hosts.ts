import type { HostView } from '../../core/hosts/view-types.ts';
import { counted, duration } from '../../core/text.ts';
import type { Gauge } from '../../core/view/types.ts';
import { table } from './table.ts';

export function hostLines(hosts: HostView[], now: number, width?: number): string[] {
  const rows = hosts.map(({ name, kind, state, why, since, platform, panes, checks, unsalvaged }) => [
    name,
    kind,
    since === null ? state : `${state} ${duration(now - since)}`,
    gauge(panes),
    gauge(checks),
    [why ?? platform, unsalvaged.length > 0 && `${counted(unsalvaged.length, 'worktree')} to salvage`]
      .filter(Boolean)
      .join(' · '),
  ]);
  return table([['HOST', 'KIND', 'STATE', 'PANES', 'CHECKS', ''], ...rows], width);
}

const gauge = ({ live, cap }: Gauge): string => (cap === null ? `${live}` : `${live}/${cap}`);
