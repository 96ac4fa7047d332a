import { isDeepStrictEqual } from 'node:util';
import { openIssues, openPulls } from '../model/github/hub.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 9. A rival counts from when an enumeration could have shown it, until a person decides otherwise. */
export function bothAreCounted(world: World): Watch {
  const rivalsOf = (issue: number | null) =>
    openPulls(world).filter(({ branch, closes }) => !branch && closes === issue);
  /** As of this run's last enumeration: the issues that are covered or closed. */
  let taken: Map<number, string> | null = null;
  const overruled = new Set<string>();
  let frozen = false;
  let lastChange = 0;
  let lastClose = -1;
  return {
    began() {
      taken = null;
    },
    decided({ input, events, run }) {
      if (input.type === 'github/counted' || input.type === 'github/imported') {
        taken = new Map();
        for (const [issue, open] of world.hub.issues) {
          const ours = [...world.hub.pulls.values()].some(({ branch, closes }) => branch && closes === issue);
          if (!ours && (!open || rivalsOf(issue).length > 0)) taken.set(issue, open ? 'covered' : 'closed');
        }
      }
      const command = input.type === 'command' ? input.command : undefined;
      if (command?.type === 'freeze') frozen = command.on;
      if (command?.type === 'resume' || (command?.type === 'freeze' && !command.on))
        for (const id of run.units.keys()) overruled.add(id);
      if (command?.type === 'dispatch') for (const id of command.units) overruled.add(id);
      if (
        command &&
        'unit' in command &&
        ['unpark', 'grant', 'answer', 'respawn', 'alternative', 'reply', 'reopen', 'allow'].includes(
          command.type,
        )
      )
        overruled.add(command.unit);
      if (input.type === 'github/replied' && input.replies.length > 0) overruled.add(input.unit);

      for (const event of events) {
        if (event.type === 'attempt/closed') lastChange = world.journal.length;
        if (event.type === 'logged' && event.text.startsWith('DENOMINATORS at the close'))
          lastClose = world.journal.length;
        if (event.type !== 'reserved' || event.start.role !== 'builder') continue;
        const { id, github, attempts, startSha } = run.units.get(event.start.unit) ?? {};
        if (!id || !github?.issue || overruled.has(id)) continue;
        if (!taken) throw new Broken(9, `${id} gets a builder before anything is counted`);
        const first = !startSha && attempts?.filter(({ role }) => role === 'builder').length === 1;
        const how = taken.get(github.issue);
        if (how === 'closed' || (how && first))
          throw new Broken(9, `${id} gets a builder, and its issue is ${how}`);
      }
    },
    opening({ unit, issue }) {
      if (frozen) throw new Broken(9, `${unit} opens a pull request during a freeze`);
      const how = issue && taken?.get(issue);
      if (how && !overruled.has(unit))
        throw new Broken(9, `${unit} opens a pull request, and its issue is ${how}`);
    },
    settled({ delivery, github, outcome, units }) {
      if (world.hub.down || (delivery === 'local' && !github.tracker)) return;
      const open = { issues: openIssues(world), pulls: openPulls(world).map(({ number }) => number) };
      if (!isDeepStrictEqual(github.census?.now, open)) throw new Broken(9, 'the count is not what is open');
      const worked = [...units.values()].some(({ attempts }) =>
        attempts.some(({ role }) => role === 'builder'),
      );
      if (outcome && worked && lastClose < 0 && lastChange > 0)
        throw new Broken(9, 'the run ends with no closing count');
    },
  };
}
