import type { Command } from '../commands.ts';
import { refused } from '../problem.ts';
import type { Run } from '../state.ts';
import type { Power } from './powers.ts';
import { COORDINATING, type Need } from './table.ts';

/** Throws unless a coordinator with these powers may give the command now. What depends on a run waits for one. */
export function permit(command: Command, run: Run | undefined, allowed: Power[]): void {
  if (command.type === 'trust' && !command.look && run?.configChange?.diff.some(isOfPowers))
    throw refused(
      "Trusting a change of mcp.allow is a person's decision, whatever it lists.\nAsk yours to run: panefleet trust",
    );
  const lacking = needsOf(command, run).filter((power) => !allowed.includes(power));
  if (lacking.length === 0) return;
  const names = lacking.map((power) => `"${power}"`).join(' and ');
  const [why, remedy] = run?.configChange?.diff.some(isOfPowers)
    ? ['the mcp.allow that is in force', 'that command, or to accept the new list: panefleet trust']
    : ['mcp.allow in panefleet.json', 'that command.'];
  throw refused(
    `This ${command.type} is a person's decision: it takes ${names}, which ${why} does not list.\nAsk yours to run ${remedy}`,
  );
}

function needsOf(command: Command, run: Run | undefined): Power[] {
  const { needs } = COORDINATING[command.type];
  const named: Need[] = Array.isArray(needs) ? needs : run ? needs(command as never, run) : [];
  return named.flatMap((need) => need || []);
}

const isOfPowers = (line: string): boolean => /^[-+] "mcp\b/.test(line);
