import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/problem.ts';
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
  if (mode === 'examine') return (await import('../visits/examined.ts')).beExamined(paths);
  process.exit(await (await import('../visits/there.ts')).receiveVisit(paths, argument));
}

main(process.argv.slice(2)).catch((error) => {
  const why = messageOf(error);
  if (process.argv[3] === 'visit') console.error(why);
  else console.log(process.argv[3] === 'serve' ? why : `\n${GREETING} refuses ${JSON.stringify(why)}`);
  process.exit(1);
});
