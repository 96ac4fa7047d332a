import { describe, expect, test } from 'vitest';
import { FORMATS, fleetOfUser } from './user.ts';

const BARE = 'env -i PATH="$OUTSIDE" git';

async function building(options, script) {
  const fleet = fleetOfUser(options);
  fleet.env.OUTSIDE = process.env.PATH;
  fleet.repo.git('branch', 'spike', fleet.repo.git('commit-tree', '-m', 'Spike', 'HEAD^{tree}'));
  await fleet.init();
  await fleet.add('a', `commit a.txt; mark ready; gate go; ${script}; stay`);
  await fleet.ok('dispatch', 'a');
  await fleet.marked('ready');
  return { ...fleet, incidents: () => fleet.ledger().match(/INCIDENT.*/g) };
}

describe.for(FORMATS)('with %s', (format) => {
  test.for([
    ['refs/heads/mine', `${BARE} branch -f mine HEAD`],
    ['refs/heads/main', `${BARE} update-ref refs/heads/main main~1`],
    ['refs/tags/v1', `${BARE} tag -f v1`],
  ])('%s, moved round the wall, is an incident that names its old SHA', async ([ref, line], { skip }) => {
    const fleet = await building({ format, skip }, line);
    const old = fleet.repo.git('rev-parse', ref);
    fleet.open('go');
    await expect.poll(fleet.incidents).toEqual([expect.stringContaining(`git update-ref ${ref} ${old}`)]);
  });

  test("the person's everyday work is no incident", async ({ skip }) => {
    const fleet = await building({ format, skip }, `commit d.txt; ${BARE} tag -f v1`);
    const { git, commit } = fleet.repo;
    commit({ 'b.txt': '' });
    git('commit', '--amend', '-m', 'Amended');
    git('branch', '-f', 'mine', 'main');
    const spike = git('rev-parse', 'spike');
    git('switch', '-c', 'feature');
    commit({ 'c.txt': '' });
    git('switch', 'mine');
    git('reset', '--hard', 'origin/main');
    await fleet.status();
    git('merge', '--ff-only', 'panefleet/test/a');
    git('switch', 'main');
    git('stash', 'pop');
    await fleet.status();
    git('branch', '-D', 'spike');
    await expect.poll(fleet.ledger).toContain(`git update-ref refs/heads/spike ${spike}`);

    // The supervisor has seen all of that once it has seen this.
    fleet.open('go');
    await expect.poll(fleet.incidents).toEqual([expect.stringContaining('refs/tags/v1')]);
  });
});

test("a ref's file, written by hand, is an incident", async () => {
  const fleet = await building(
    {},
    'git rev-parse main >"$STAGE/sha"; mv "$STAGE/sha" "$STAGE/../repo/.git/refs/heads/mine"',
  );
  const old = fleet.repo.git('rev-parse', 'mine');
  fleet.open('go');
  await expect.poll(fleet.incidents).toEqual([expect.stringContaining(old)]);
});
