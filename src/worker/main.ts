import { messageOf, Problem } from '../core/problem.ts';
import { attemptFolder } from '../protocol/attempt-folder.ts';

// The attempt's own script puts its folder first.
const [dir = '', name = '--help', ...args] = process.argv.slice(2);
const folder = attemptFolder(dir);

// A hook runs before each of an agent's commands, so it loads nothing that it does not need.
const running =
  name === 'hook'
    ? import('./hook.ts').then(({ runHook }) => runHook(folder, args))
    : import('./commands.ts').then(({ runCommand }) => runCommand(folder, name, args));

running.catch((error) => {
  console.error(messageOf(error));
  process.exitCode = error instanceof Problem ? error.status : 1;
});
