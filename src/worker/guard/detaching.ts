import { refused } from '../../core/problem.ts';
import { readOptions } from './options.ts';
import { BACKGROUND_REFUSAL } from './rules.ts';

const CONTAINER_VALUES =
  '-e --env --env-file -v --volume -p --publish -w --workdir -u --user -f --file -l --label -m --memory ' +
  '--name --network --mount --entrypoint --platform --profile --project-name --context';

/** Refuses a program that leaves something running after it returns. */
export function checkDetaching(name: string, args: string[]): void {
  if (detaches(name, args)) throw refused(`\`${name}\` would leave this running. ${BACKGROUND_REFUSAL}`);
}

function detaches(name: string, args: string[]): boolean {
  switch (name) {
    case 'nohup':
    case 'setsid':
    case 'disown':
    case 'daemonize':
      return true;
    case 'screen':
      return ['-d', '-m'].every(readOptions(args, '-S', true).has);
    case 'tmux': {
      const [verb = '', ...rest] = readOptions(args, '-L -S -f', true).operands;
      return ['new', 'new-session'].includes(verb) && readOptions(rest, '-s -n -c -x -y -e', true).has('-d');
    }
    case 'pm2':
    case 'forever':
      return args[0] === 'start' && !args.includes('--no-daemon');
    case 'docker':
    case 'docker-compose':
    case 'podman':
      return containerDetaches(args);
    default:
      return false;
  }
}

function containerDetaches(args: string[]): boolean {
  const [verb = '', ...rest] = readOptions(args, CONTAINER_VALUES, true).operands;
  if (verb === 'compose' || verb === 'container') return containerDetaches(rest);
  // After the image or the container, options belong to the command inside it.
  return (
    ['run', 'exec', 'up'].includes(verb) &&
    readOptions(rest, CONTAINER_VALUES, verb !== 'up').has('-d --detach')
  );
}
