import { expect, test } from 'vitest';
import { modelWorld } from '../../support/github/world.ts';

test('the review of a rival goes on after a usage limit', () => {
  const world = modelWorld('contribute');
  const reviewers = () => [...world.run.live.keys()];
  world.openIssue();
  world.openPull({ closes: [1], ours: false });
  world.feed({ type: 'github/upstream-found', repository: 'acme/widgets' });
  world.importAll();
  world.command({ type: 'assist', unit: 'gh-1' });
  world.feed({ type: 'github/rival-fetched', unit: 'gh-1', number: 2, sha: 'head' });
  const [attempt] = reviewers();
  world.feed({ type: 'launched', attempt, pane: { id: '%1' } });

  world.feed({
    type: 'stalled',
    attempt,
    stall: { kind: 'throttled', detail: 'No more today', limit: true },
  });
  world.feed({ type: 'closure', attempt, survivors: [] });
  expect(reviewers()).toEqual([]);
  world.command({ type: 'autopilot', on: true });

  expect(reviewers()).toEqual(['gh-1.reviewer.2']);
});
