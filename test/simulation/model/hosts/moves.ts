import { isUnreachable } from '../../../../src/core/hosts/lookup.ts';
import { COMMANDS, sendCommand, some } from '../person.ts';
import { feed, runOf } from '../supervisor.ts';
import type { World } from '../world.ts';
import { noticeLinks } from './links.ts';
import { POOL, REMOTES } from './sites.ts';

/** What can happen to hosts, and what a person can do about them. */
export const HOST_MOVES = {
  heartbeat: (world) => world.supervisor && noticeLinks(world),
  partition({ farm: { cut }, dice }) {
    const host = dice.pick(REMOTES);
    if (!cut.delete(host)) cut.add(host);
  },
  heal({ farm: { cut, sites } }) {
    cut.clear();
    for (const site of sites.values()) site.cut = false;
  },
  /** Its disk outlives that. */
  killHost({ farm, dice, panes }) {
    const host = dice.pick(['big', 'small']);
    farm.cut.add(host);
    for (const pane of panes.values())
      if (pane.site?.host === host) Object.assign(pane, { listed: false, running: false, strays: 0 });
  },
  cutJob: (world) => Object.assign(someJob(world) ?? {}, { cut: true }),
  /** A node that Nomad has lost may well run on. */
  loseJob: (world) => Object.assign(someJob(world) ?? {}, { gone: true }),
  fillPool({ farm }) {
    farm.poolIsFull = !farm.poolIsFull;
  },
  /** A call that its link broke off looks like a result. */
  brokenCall(world) {
    const run = world.supervisor?.run;
    const attempt = run && world.dice.pick([...run.live.values()].filter((each) => isUnreachable(run, each)));
    if (attempt?.end) feed(world, { type: 'closure', attempt: attempt.key, survivors: [] });
    else if (attempt) feed(world, { type: 'launch-failed', attempt: attempt.key, why: 'broken pipe' });
  },
  giveUp: (world) =>
    sendCommand(world, ({ dice }) => {
      const run = runOf(world);
      const away = dice.pick([...run.live.values()].filter((each) => isUnreachable(run, each)));
      return dice.chance(0.6)
        ? { type: 'give-up', unit: away?.unit ?? some(world) }
        : { type: 'give-up', host: away?.host ?? dice.pick(REMOTES) };
    }),
  pin: (world) =>
    sendCommand(world, ({ dice }) => ({
      type: 'edit',
      unit: some(world, 'queued', 'held', 'stopped', 'rejected'),
      host: dice.pick([...REMOTES, 'local', 'any']),
    })),
  addPinned: (world) =>
    sendCommand(world, ({ dice }) => {
      const addition = COMMANDS.add(world);
      return { ...addition, task: { ...addition.task, host: dice.pick([...REMOTES, 'local']) } };
    }),
} satisfies Record<string, (world: World) => unknown>;

const someJob = ({ farm, dice }: World) =>
  dice.pick([...farm.sites.values()].filter(({ host }) => host === POOL));
