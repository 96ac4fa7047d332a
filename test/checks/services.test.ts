import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasServices } from '../../src/checks/services.ts';
import { endProcesses, MARKER } from '../../src/panes/processes.ts';
import { scratch } from '../support/repo.ts';

test.runIf(process.platform === 'linux')(
  "a sandbox's first process is a service only while it has a child",
  async () => {
    // The real one is empty for an instant only, so a shell of its name holds that state.
    const [bwrap, marker] = [join(scratch(), 'bwrap'), `services-${process.pid}`];
    copyFileSync('/bin/sh', bwrap);
    const script = 'echo; read _; env -i /bin/sleep 600 & echo; wait';
    const first = spawn(bwrap, ['-c', script], { env: { [MARKER]: marker } });
    onTestFinished(() => endProcesses({ marker }));
    await once(first.stdout, 'data');
    expect(await hasServices(marker)).toBe(false);

    first.stdin.write('\n');
    await once(first.stdout, 'data');
    expect(await hasServices(marker)).toBe(true);
  },
);
