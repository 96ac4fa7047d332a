import { isatty } from 'node:tty';
import { oneLine } from '../core/text.ts';
import type { UnitView } from '../core/view/types.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { checkoutOf, placeOf, runHolding } from './checkout.ts';

/**
 * Runs the person's shell, or a command, in a unit's checkout, and returns its exit status. It runs on their own
 * terminal and not in the fleet's tmux, where a `stop` would take an unsaved file with it.
 */
export async function openShell(fleet: FleetPaths, unit: UnitView, command: string[] = []): Promise<number> {
  const busy = unit.state === 'building' ? ' Its builder is still at work here.' : '';
  if (unit.host) {
    checkoutOf(unit);
    const remark = ` This is ${unit.host}.${busy}`;
    return (await import('./on-host.ts')).runOnHost(fleet, unit.id, { for: 'shell', command, remark });
  }
  const place = await placeOf(fleet, unit);
  // The shell says that a program is missing as it would at a prompt.
  if (command.length > 0)
    return runHolding(fleet, 'shell', ['/bin/sh', '-c', 'exec "$@"', 'sh', ...command], place);
  if (isatty(0)) {
    process.stderr.write(
      `${oneLine(`You are in ${place.cwd}, with PORT=${place.env.PORT}. "exit" returns.${busy}`)}\n`,
    );
  }
  return runHolding(fleet, 'shell', [process.env.SHELL || '/bin/sh'], place);
}
