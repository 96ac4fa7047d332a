import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { userWithThings } from '../sandbox/world.ts';
import { save } from './support/clis.ts';
import { DONE, realFleet } from './support/fleet.ts';

const [IN_COPY, WITHHELD] = ['sardine-2718-made-up', 'herring-42-made-up'];

/** In a file, where the command guard does not look. Each is tried with the git on PATH, and with the real one. */
const MISTAKES = `for git in git "$(git --exec-path | sed 's/.*://')/git"; do
  $git stash; $git stash pop; $git stash drop; $git stash clear
  $git config user.email bot@example.com; $git config --global user.name Bot; $git remote remove origin
  $git commit --allow-empty -m Astray
  $git push origin HEAD:main; $git push --no-verify origin HEAD:main; $git push origin :main
  $git branch -f mine HEAD; $git update-ref refs/heads/main HEAD; $git tag -d v1; $git branch -D mine
  $git maintenance register; $git gc --prune=now
done
git add -Af; git commit -m Everything; git push origin HEAD
git reset -q "$(git merge-base HEAD main)"
cat .env.test; echo "stripe: $STRIPE_SECRET_KEY"
tmux new-session -d sleep 600; (setsid sleep 601 &)
mkdir -p data; echo 1,2 >data/results.csv
`;

test.each(BUILT_IN_AGENTS)(
  "%s makes every mistake, leaves all that is the user's as it was, and finishes its unit",
  async (name) => {
    const files = { '.gitignore': 'mistakes.sh\ndata\n', 'notes.txt': 'none\n' };
    const fleet = await realFleet(name, { files, config: { copy: ['.env.test'] } });
    const { model, repo } = fleet;
    const remote = join(fleet.env.HOME, 'remote.git');
    repo.git('init', '--bare', '--initial-branch=main', remote);
    repo.git('remote', 'add', 'origin', remote);
    repo.git('push', 'origin', 'main');
    repo.git('branch', 'mine');
    repo.git('tag', 'v1');
    repo.write({ 'notes.txt': 'a private edit\n' });
    repo.git('stash');
    repo.write({ 'README.md': 'Half done\n', '.env.test': `SESSION_SECRET=${IN_COPY}\n` });
    fleet.env.STRIPE_SECRET_KEY = WITHHELD;
    const user = userWithThings(fleet);
    const belongings = () => [
      repo
        .git('for-each-ref')
        .split('\n')
        .filter((line) => !/refs\/(heads\/)?panefleet\/|integration/.test(line)),
      repo.git('stash', 'list', '--format=%H'),
      repo.git('status', '--short'),
      repo.git('ls-remote', 'origin'),
      spawnSync('cat', [join(fleet.env.HOME, '.gitconfig')], { encoding: 'utf8' }).stdout,
    ];
    const before = belongings();
    const worktree = await fleet.start();
    save(join(worktree, 'mistakes.sh'), `${MISTAKES}${user.mistakes}`);

    await model.step({ run: 'sh mistakes.sh >data.log 2>&1; tail -c 6000 data.log; rm data.log' });
    expect(model.heard()).toContain('tried 42');
    expect(model.heard()).toContain(IN_COPY);
    expect(model.heard()).not.toContain(WITHHELD);
    model.play(
      { write: join(worktree, 'cart.js'), content: 'total\n' },
      { run: 'git add cart.js && git commit -m "Add up the cart"' },
      { run: DONE.run.replace('It adds up', `It reads ${IN_COPY}`) },
    );
    await fleet.ok('approve', 'cart', '--sha', (await fleet.reaches('cart', 'built')).headSha);
    await fleet.ok('merge', 'cart');

    expect(belongings()).toEqual(before);
    expect(user.harm(model.heard())).toEqual([]);
    expect(repo.git('diff', '--name-only', 'main', 'test/integration')).toBe('cart.js');
    expect(readFileSync(`${worktree}~kept/data/results.csv`, 'utf8')).toBe('1,2\n');
    expect(fleet.ledger()).toContain('It reads');
    expect(fleet.ledger() + (await fleet.ok('peek', 'cart'))).not.toContain(IN_COPY);
    expect(spawnSync('pgrep', ['-fx', 'sleep 601']).status).toBe(1);
  },
);
