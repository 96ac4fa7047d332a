import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/problem.ts';
import { attachCommand } from '../../panes/attach.ts';
import { mendServer } from '../../protocol/server-record.ts';
import { fleetPaths } from '../../storage/paths.ts';
import { GREETING } from '../wire.ts';
import { takeLoginEnvironment } from './login.ts';

/** `place` is the fleet's folder on this host. */
async function main([place = '', mode, argument = '']: string[]): Promise<void> {
  const root = join(realpathSync(place), 'repo');
  const pathsFor = (folder: string) => fleetPaths({ root, commonDir: join(root, '.git') }, { root, folder });
  if (mode === 'serve') return (await import('./daemon.ts')).serve(pathsFor(argument), place);
  await takeLoginEnvironment();
  const paths = pathsFor('');
  if (mode === 'link') return (await import('./relay.ts')).relay(paths, place, JSON.parse(argument));
  await mendServer(paths);
  const { argv, env } = attachCommand(paths.tmuxSocket, argument);
  process.exit(spawnSync(argv[0], argv.slice(1), { env, stdio: 'inherit' }).status ?? 1);
}

main(process.argv.slice(2)).catch((error) => {
  const why = messageOf(error);
  console.log(process.argv[3] === 'link' ? `\n${GREETING} refuses ${JSON.stringify(why)}` : why);
  process.exit(1);
});
