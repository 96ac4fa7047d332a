import { branchOf } from '../../../src/core/lookup.ts';
import { openPulls } from '../model/github/hub.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promises 5, 6 and 8 on GitHub: nothing is merged or posted without its evidence and its person's word. */
export function githubHasConsent(world: World): Watch {
  const asked = new Set<string>();
  const approved = new Set<string>();
  /** The units of whose pull requests this supervisor has had news, and when it started. */
  const seen = new Set<string>();
  let bootedAt = 0;
  return {
    booted() {
      seen.clear();
      bootedAt = world.awake;
    },
    decided({ input, events, run }) {
      const command = input.type === 'command' ? input.command : undefined;
      if (input.type === 'github/looked') seen.add(input.unit);
      if (command?.type === 'merge' || command?.type === 'land')
        asked.add(`${command.unit} ${run.units.get(command.unit)?.head?.sha}`);
      const saysYes = (command?.type === 'post' && command.yes) || command?.type === 'ask-issue';
      for (const event of events) {
        const drafted = event.type === 'github/post-drafted' ? event.post.key : undefined;
        const key = event.type === 'github/post-decided' ? event.key : drafted;
        if (key && saysYes && event.unit === command.unit)
          approved.add(run.units.get(event.unit)?.github.posts.find((post) => post.key === key)?.text);
        if (event.type === 'unit/moved' && event.to === 'merging' && run.autopilot && run.policy.autoMerge)
          asked.add(`${event.unit} ${run.units.get(event.unit)?.head?.sha}`);
        const timedOut = event.type === 'unit/parked' && event.park.why.includes('limits.ciMinutes');
        // A reopened issue brings back the park that its unit had before.
        const restored =
          timedOut && events.some((set) => set.type === 'github/issue-reopened' && set.unit === event.unit);
        if (timedOut && !restored && !seen.has(event.unit) && world.awake - bootedAt < 60_000)
          throw new Broken(8, `${event.unit} is parked for waiting, by a supervisor that has not looked yet`);
      }
    },
    merging({ unit, sha }) {
      if (world.delivery !== 'pr') throw new Broken(6, `${unit} is merged in someone else's repository`);
      if (!world.hub.ci.get(sha)) throw new Broken(5, `${unit} is merged, and CI has not passed ${sha}`);
      if (!asked.has(`${unit} ${sha}`))
        throw new Broken(6, `${unit} is merged into the default branch unasked`);
    },
    posting({ unit, text }) {
      if (world.delivery === 'contribute' && !approved.has(text))
        throw new Broken(6, `${unit} posts with no yes: ${text}`);
    },
    settled(run) {
      for (const { branch, queued, number } of world.hub.down ? [] : openPulls(world)) {
        const unit = [...run.units.values()].find((unit) => branchOf(unit) === branch);
        if (queued && unit?.state !== 'merging') throw new Broken(6, `#${number} is left in the merge queue`);
      }
    },
  };
}
