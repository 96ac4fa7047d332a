import { sendCommand, some } from '../person.ts';
import { boot, feed } from '../supervisor.ts';
import { fresh, type World } from '../world.ts';
import { enumerate } from './effects.ts';
import {
  headOfPull,
  leaveQueue,
  mergePull,
  openIssues,
  openPull,
  openPulls,
  type Pull,
  remoteOf,
} from './hub.ts';

const onPull =
  (whose: 'ours' | 'rival', move: (world: World, pull: Pull) => unknown) =>
  (world: World): unknown => {
    const pull = world.dice.pick(
      openPulls(world).filter(({ branch }) => (branch === null) === (whose === 'rival')),
    );
    return pull && move(world, pull);
  };

/** What people do on GitHub, and the person's commands about it. */
export const GITHUB_MOVES = {
  importIssues,
  openIssue: ({ hub }) => hub.issues.set(++hub.numbers, true),
  closeOrReopenIssue({ hub, dice }) {
    const [issue, open] = dice.pick([...hub.issues]) ?? [];
    if (issue) hub.issues.set(issue, !open);
  },
  rivalComes(world) {
    const closes = world.dice.pick(openIssues(world));
    if (closes)
      openPull(world, {
        branch: null,
        sha: world.git.commit([world.git.root], fresh(world, 'rival')),
        closes,
      });
  },
  rivalGoesOn: onPull('rival', (world, pull) => {
    const roll = world.dice.below(4);
    if (roll < 2) pull.state = 'closed';
    else if (roll === 2) pull.sha = world.git.commit([pull.sha]);
    else if (world.delivery !== 'local') mergePull(world, pull);
  }),
  reviewThread: onPull('ours', ({ hub, dice }, pull) => {
    const id = ++hub.numbers;
    const stranger = dice.chance(0.2) ? 'passer-by' : null;
    pull.threads = [
      ...pull.threads,
      { id, thread: id, bot: dice.chance(0.5), stranger, place: null, text: 'Why?' },
    ];
  }),
  approvals: onPull('ours', (_, pull) => {
    pull.blocked = !pull.blocked;
  }),
  pushToPull: onPull('ours', (world, pull) => {
    const parent = world.dice.chance(0.7) ? headOfPull(world, pull) : world.git.root;
    world.git.branches.set(
      remoteOf(pull.branch as string),
      world.git.commit([parent], fresh(world, 'maintainer')),
    );
    leaveQueue(pull);
  }),
  endPull: onPull('ours', (world, pull) => {
    leaveQueue(pull);
    if (world.dice.chance(0.5)) mergePull(world, pull);
    else pull.state = 'closed';
  }),
  reopenPulls,
  replyToQuestions({ hub }) {
    for (const comment of hub.comments.values()) comment.replied = true;
  },
  githubOutage({ hub }) {
    hub.down = !hub.down;
  },
  freeze: (world) => sendCommand(world, ({ dice }) => ({ type: 'freeze', on: dice.chance(0.4) })),
  post: (world) =>
    sendCommand(world, ({ dice }) => ({
      type: 'post',
      unit: some(world, 'reviewed', 'delivered', 'parked'),
      yes: dice.chance(0.85),
    })),
  askIssue: (world) => sendCommand(world, () => ({ type: 'ask-issue', unit: some(world, 'parked') })),
  assist: (world) => sendCommand(world, () => ({ type: 'assist', unit: some(world, 'parked') })),
  followUp: (world) =>
    sendCommand(world, () => ({ type: 'follow-up', unit: some(world, 'reviewed', 'delivered') })),
  alternative: (world) =>
    sendCommand(world, () => ({ type: 'alternative', unit: some(world, 'parked'), why: 'better' })),
} satisfies Record<string, (world: World) => unknown>;

export function importIssues(world: World): void {
  if (!world.supervisor) boot(world);
  if (world.hub.down || world.supervisor?.stopping) return;
  const count = enumerate(world);
  const issues = count.issues.map((number) => ({
    number,
    stranger: world.dice.chance(0.2) ? 'passer-by' : null,
    task: {
      prompt: `issue ${number}`,
      title: 'an issue',
      listed: [],
      given: [],
      fix: false,
      verification: [],
    },
  }));
  feed(world, { type: 'github/imported', count, labels: [], chosen: count.issues, issues });
}

export function reopenPulls({ hub }: World): void {
  for (const pull of hub.pulls.values()) if (pull.branch && pull.state === 'closed') pull.state = 'open';
}
