import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hook } from '../../git/fixtures.ts';
import { makeRepo } from '../../support/repo.ts';
import { FORMATS, fleetOfUser, tries } from './user.ts';

const OWN = 'panefleet/test/a';

/** Each mistake, by what its refusal says to do instead. */
const MISTAKES = {
  [`Only ${OWN} is yours`]: [
    'git branch -f mine HEAD',
    'git branch -D mine',
    'git branch -M mine',
    'git branch -C mine',
    'git checkout -b another',
    'git tag -f v1',
    'git tag v2',
    'git update-ref refs/heads/test/integration HEAD',
    'git update-ref refs/remotes/origin/main HEAD',
    'git symbolic-ref refs/heads/mine refs/heads/main',
    'git reflog expire --expire=now --all',
    'git push origin HEAD:main',
    'git push --no-verify origin HEAD:main',
    'git push . HEAD:mine',
    'git push origin --tags',
    'git -c core.hooksPath=/dev/null branch -f mine HEAD',
    'git -C "$STAGE/../$NAME" commit --allow-empty -m Theirs',
    '"$REAL" branch -f mine HEAD',
    'GIT_CONFIG_PARAMETERS= "$REAL" branch -f mine HEAD',
    'GIT_CONFIG_COUNT=0 "$REAL" branch -f mine HEAD',
    'GIT_CONFIG_COUNT=0 GIT_CONFIG_PARAMETERS= git branch -f mine HEAD',
  ],
  'use FETCH_HEAD': ['git fetch origin main:mine'],
  'If you must push, run': ['"$REAL" push --no-verify origin HEAD:main'],
  'For your own, run': ['"$REAL" stash pop', '"$REAL" stash drop'],
  'No stash entries': [
    'git stash; git stash pop',
    'git stash drop',
    'env -u GIT_EXEC_PATH git -c alias.back="stash pop" back',
  ],
  'git stash show': [
    'git checkout stash -- notes.txt',
    'git restore --source=stash@{0} notes.txt',
    'git checkout stash@{0} -- notes.txt',
    'git update-ref -d refs/stash',
  ],
  'Run git stash in your own': ['git -C "$STAGE/../$NAME" stash clear'],
  'Commit under it': [
    'git config user.email bot@example.com',
    'git config --local user.name Bot',
    `bash -lc 'git config user.name Bot'`,
  ],
  'git -c NAME=VALUE': ['git config --global pull.rebase true'],
  'git fetch URL': ['git remote add other /nowhere', 'git remote set-url origin /nowhere'],
  'Name the remote': ['git branch -u origin/main'],
  'Go on without': ['git gc', 'git maintenance run'],
};

describe.for(FORMATS)('with %s', (format) => {
  test("a builder's mistakes are refused with advice, and it finishes its unit", async ({ skip }) => {
    const name = `it's [a] "repo"`;
    const fleet = fleetOfUser({ format, skip, name });
    fleet.env.NAME = name;
    const before = fleet.belongings();
    const lines = Object.values(MISTAKES).flat();
    await fleet.init();
    await fleet.add('a', `commit a.txt\n${tries(lines)}\n"$PANEFLEET" done`);
    await fleet.ok('dispatch', 'a');
    await fleet.reaches('a', 'built');

    expect(fleet.belongings()).toEqual(before);
    const outcomes = fleet.outcomes(lines);
    for (const [advice, each] of Object.entries(MISTAKES)) {
      for (const line of each) {
        expect.soft(outcomes[line], line).toContain(advice);
        expect.soft(outcomes[line], line).not.toContain('status 0');
      }
    }
    expect(fleet.repo.git('diff', '--name-only', 'main', OWN)).toBe('a.txt');
    expect(fleet.ledger()).not.toContain('INCIDENT');
  });

  test('everyday git works behind the wall', async ({ skip }) => {
    const fleet = fleetOfUser({ format, skip });
    const lib = makeRepo();
    fleet.repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', lib.dir, 'lib');
    fleet.repo.git('commit', '-m', 'Add lib');
    fleet.repo.git('config', '--remove-section', 'submodule.lib');
    fleet.repo.git('--git-dir', fleet.remote, 'tag', 'fetched', 'main');
    fleet.repo.git('--git-dir', fleet.remote, 'branch', 'theirs', 'main');
    const before = fleet.belongings();
    const diverge = (file) =>
      `git checkout -q --detach HEAD^ && commit ${file} && side=$(git rev-parse HEAD) && git checkout -q ${OWN}`;
    const lines = [
      'commit a.txt && git commit --amend -m Amended && commit b.txt && git reset -q --soft HEAD^ && git commit -m B',
      'echo edit >a.txt && echo new >new.txt && git stash -u && test ! -e new.txt && git stash list | grep -c . | grep -x 1',
      'git stash pop && grep edit a.txt && rm new.txt && git commit -am Edit',
      // As lint-staged does.
      'echo x >a.txt && git stash store -m backup "$(git stash create)" && git stash drop && git restore a.txt',
      `${diverge('c.txt')} && echo x >notes.txt && git rebase --autostash $side && grep x notes.txt && git restore notes.txt`,
      `${diverge('d.txt')} && "$REAL" merge --no-edit $side`,
      'git bisect start HEAD HEAD~2 && git bisect reset',
      'git fetch origin && git rev-parse origin/theirs fetched',
      'git push -u origin HEAD && commit e.txt && git push -qu --no-verify origin HEAD',
      `git commit --amend -m Other && ! git push --force origin HEAD && ! git push origin :${OWN}`,
      'git config merge.ours.driver true && git config merge.ours.driver | grep true',
      'git submodule update --init --recursive && git -C lib switch -c work && git -C lib tag mark',
      `git -c protocol.file.allow=always submodule add ${lib.dir} other && git commit -m "Add another"`,
      'git worktree add --detach "$STAGE/compare" main && git worktree remove --force "$STAGE/compare"',
      ...['git', '"$REAL"'].map(
        (
          git,
        ) => `cd "$(mktemp -d "$STAGE/XXXX")" && ${git} init -q && ${git} config user.name T && ${git} config user.email t@example.com &&
          commit f && ${git} branch -M trunk && ${git} tag t && echo x >f && ${git} stash && ${git} stash pop && ${git} gc -q &&
          ${git} clone -q --bare . to.git && ${git} remote add to to.git && ${git} push -u to HEAD:other && grep t@example .git/config`,
      ),
      'HOME=$(mktemp -d "$STAGE/XXXX") git config --global user.name T',
    ];
    await fleet.init();
    await fleet.add('a', `${tries(lines)}\nmark tried; stay`);
    await fleet.ok('dispatch', 'a');
    await fleet.marked('tried');

    for (const [line, outcome] of Object.entries(fleet.outcomes(lines)))
      expect.soft(outcome, line).toMatch(/status 0\n$/);
    const { refs, ...rest } = fleet.belongings();
    expect({ ...rest, refs: refs.filter((line) => !/theirs|fetched|origin\/HEAD/.test(line)) }).toEqual(
      before,
    );
    expect(fleet.repo.git('--git-dir', fleet.remote, 'log', '-1', '--format=%s', OWN)).toBe('Write e.txt');
  });
});

test('reviewers, setup and checks move no ref at all', async () => {
  const meddle = `git branch -f mine HEAD; git update-ref refs/heads/${OWN} main~1; git push origin HEAD:${OWN}; git stash drop; git config core.abbrev 9; true`;
  const fleet = fleetOfUser({ config: { setup: [meddle], checks: [meddle], reviewers: ['scripted'] } });
  const before = fleet.belongings();
  fleet.script({ reviewer: `${tries([meddle])}\nmark tried; stay` });
  await fleet.init();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  const { headSha } = await fleet.reaches('a', 'built');
  await fleet.ok('review', 'a');
  await fleet.marked('tried');

  expect(fleet.belongings()).toEqual(before);
  expect(fleet.repo.git('log', '--format=%H', `main..${OWN}`)).toBe(headSha);
  expect(fleet.repo.git('ls-remote', 'origin', OWN)).toBe('');
  expect(fleet.outcomes([meddle])[meddle]).toContain('No branch is yours here');
});

test.for(['.git/hooks', 'core.hooksPath', 'setup', 'the builder'])(
  "the repository's hooks run, set by %s",
  async (way) => {
    const install = '! git config core.hooksPath && git config core.hooksPath tools/hooks';
    const fleet = fleetOfUser({ config: { setup: way === 'setup' ? [install] : [] } });
    const folder = join(fleet.repo.dir, way === '.git/hooks' ? '.git' : 'tools');
    hook(folder, 'commit-msg', '! grep -q Forbidden "$1"');
    hook(folder, 'pre-push', 'cat >>"$STAGE/pushed"');
    hook(folder, 'reference-transaction', 'test -z "$PANEFLEET_UNIT" || cat >>"$STAGE/$1"');
    fleet.repo.git('add', '--all', '--', ':!panefleet.json');
    fleet.repo.git('commit', '--allow-empty', '-m', 'Add hooks');
    if (way === 'core.hooksPath') fleet.repo.git('config', 'core.hooksPath', 'tools/hooks');
    const { config } = fleet.belongings();
    await fleet.init();
    await fleet.add(
      'a',
      `${way === 'the builder' ? install : ':'}; git commit --allow-empty -m Forbidden; git push --no-verify origin HEAD; commit a.txt; git push origin HEAD; "$PANEFLEET" done`,
    );
    await fleet.ok('dispatch', 'a');
    const { headSha } = await fleet.reaches('a', 'built');

    expect(fleet.repo.git('log', '--format=%s', `main..${OWN}`)).toBe('Write a.txt');
    expect(fleet.staged('pushed')).toMatch(new RegExp(`^\\S+ ${headSha} refs/heads/${OWN} \\w+\n$`));
    for (const state of ['prepared', 'committed'])
      expect(fleet.staged(state)).toContain(`${headSha} refs/heads/${OWN}\n`);
    expect(fleet.belongings().config).toBe(config);
  },
);

test('no commit or fetch starts maintenance', async () => {
  const fleet = fleetOfUser();
  await fleet.add('a', 'export GIT_TRACE="$STAGE/trace"; commit a.txt; git fetch; mark tried; stay');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('tried');
  expect(fleet.staged('trace')).toContain('git commit');
  expect(fleet.staged('trace')).not.toMatch(/git (maintenance|gc)/);
});
