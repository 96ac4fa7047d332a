import { refused } from '../../core/problem.ts';
import { readOptions } from './options.ts';
import { checkWrite } from './places.ts';
import { isKnown, pathOf, type Shell, UNKNOWN } from './shell.ts';

const CHANGES_CHECKOUT =
  'add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm stash switch'.split(
    ' ',
  );

/** What git's wall cannot see: files that are lost or lie elsewhere, other clones, and a config written round it. */
export function checkGit(args: string[], shell: Shell): void {
  const global = readOptions(args, '-C -c --git-dir --work-tree --namespace', true);
  const [verb = '', ...rest] = global.operands;
  if (rest[0] === '--help' || rest[0] === '-h') return;
  const cwd = global.values('-C').reduce((from, folder) => pathOf(folder, from), shell.cwd);
  const there = { ...shell, cwd: isKnown(cwd) ? cwd : UNKNOWN };
  if (verb === 'reset' && readOptions(rest).has('--hard')) {
    throw refused(
      '`git reset --hard` destroys work. Use `git restore FILE` to drop changes to a file, or `git revert` to undo a commit.',
    );
  }
  if (verb === 'push' && forces(rest))
    throw refused('A force-push destroys work. Add a new commit on top and push without force.');
  const tree = global.values('--work-tree')[0] ?? shell.variables.get('GIT_WORK_TREE') ?? '.';
  for (const path of writtenBy(verb, rest, tree)) checkWrite(path, there, `\`git ${verb}\``);
}

function forces(args: string[]): boolean {
  const { operands, has } = readOptions(args, '-o --push-option --repo --receive-pack');
  const isForced =
    has('-f --force --force-with-lease --mirror') || operands.some((word) => word.startsWith('+'));
  return isForced && !has('-n --dry-run');
}

function writtenBy(verb: string, args: string[], tree: string): string[] {
  const { operands, has, values } = readOptions(
    args,
    '-b -B --branch -o --output --output-directory --origin -c --config --depth --reference --filter --template -m',
  );
  const [first = '', second] = operands;
  switch (verb) {
    case 'clone':
      return [second ?? '.'];
    case 'init':
      return [first || '.'];
    case 'worktree':
      return ['add', 'remove', 'move'].includes(first) ? operands.slice(1, first === 'move' ? 3 : 2) : [];
    case 'archive':
    case 'format-patch':
      return values('-o --output --output-directory');
    case 'config': {
      const sets =
        has('--unset --unset-all') ||
        (operands.length > 1 && first !== 'get' && !has('--get --get-all --get-regexp'));
      if (sets && has('--global --system')) {
        throw refused(
          "This would change the user's own git settings. Pass the setting to one command: `git -c NAME=VALUE …`.",
        );
      }
      return [];
    }
    default: {
      const onlyReads =
        has('--dry-run --check --stat') ||
        (verb === 'clean' && has('-n')) ||
        (verb === 'stash' && ['list', 'show'].includes(first));
      return CHANGES_CHECKOUT.includes(verb) && !onlyReads ? [tree] : [];
    }
  }
}
