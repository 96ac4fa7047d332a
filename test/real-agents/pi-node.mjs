// pi needs a newer Node than panefleet does. On an older one, its command gets a Node of its own from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const modules = join(import.meta.dirname, 'node_modules');
const [major, minor] = process.versions.node.split('.').map(Number);

if (major < 22 || (major === 22 && minor < 19)) {
  const prefix = join(modules, '.node');
  const from = ['--override-channels', '-c', 'conda-forge', 'nodejs>=22.19,<23'];
  spawnSync('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...from], { stdio: 'inherit' });
  if (existsSync(join(prefix, 'bin/node'))) {
    const command = join(modules, '.bin/pi');
    const script = '@earendil-works/pi-coding-agent/dist/bundle/cli.js';
    rmSync(command, { force: true });
    writeFileSync(command, `#!/bin/sh\nexec "\${0%/*}/../.node/bin/node" "\${0%/*}/../${script}" "$@"\n`, {
      mode: 0o755,
    });
  } else {
    console.error('The tests of pi will fail: they need Node 22.19, or micromamba on PATH to fetch it.');
  }
}
