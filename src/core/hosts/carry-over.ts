import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { homeOf } from './homes.ts';
import { UNHEARD } from './lookup.ts';
import { LOCAL } from './names.ts';

/** Worktrees stay on their hosts, and what was given up is still salvaged when its host is back. */
export function carryHosts(step: Step, old: Run): void {
  const used = new Set<string>();
  for (const unit of old.units.values()) {
    if (!step.run.units.has(unit.id) || !homeOf(unit)) continue;
    if (unit.host) step.emit({ type: 'host/unit-housed', unit: unit.id, host: unit.host });
    // A launch here was cut short, and the attempt that tells so stays in the old run.
    else if (unit.worktree === 'none') step.emit({ type: 'unit/worktree-made', unit: unit.id });
    used.add(unit.host ?? LOCAL);
  }
  for (const { task } of step.run.units.values()) used.add(task.host ?? LOCAL);
  for (const { stuck, ...leftover } of old.hosts.leftovers.values()) {
    step.emit({ type: 'host/left-over', leftover });
    used.add(leftover.host);
  }
  // The config may have lost one meanwhile, which then has to be known as missing.
  for (const host of used)
    if (host !== LOCAL && !step.run.hosts.links.has(host))
      step.emit({ type: 'host/linked', host, link: UNHEARD });
}
