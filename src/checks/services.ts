import { type ProcessRow, processTable } from '../panes/process-table.ts';
import { MARKER } from '../panes/processes.ts';

/**
 * Runs a command, writes its status to descriptor 3, and stays. Servers such as Redis overwrite their
 * environment, and with it the marker. They are found later through this leader of their session, which has it.
 */
export const underKeeper = (argv: string[]): string[] => [
  ...['/bin/sh', '-c', '"$@" 3>&-; echo $? >&3; exec /bin/sleep 2147483647 >/dev/null 2>&1 3>&-', 'sh'],
  ...argv,
];

/** Whether anything but that keeper runs in its session, or with the marker. */
export async function hasServices(marker: string, keeper?: number): Promise<boolean> {
  const live = (await processTable.all()).filter(({ zombie }) => !zombie);
  // bubblewrap returns a moment before its first process has ended. That stands for a service only while it has one.
  const isEmptySandbox = ({ pid, name }: ProcessRow) =>
    name === 'bwrap' && !live.some(({ parent }) => parent === pid);
  const isOurs = ({ group, session, environment }: ProcessRow) =>
    group === keeper || session === keeper || `\0${environment}\0`.includes(`\0${MARKER}=${marker}\0`);
  return live.some((row) => row.pid !== keeper && isOurs(row) && !isEmptySandbox(row));
}
