import type { Event } from '../../../src/core/events.ts';
import { headOf, unitOf } from '../../../src/core/lookup.ts';
import { holdersOf, needsTrying } from '../../../src/core/queue/line.ts';
import { holdsSlot, landingTip } from '../../../src/core/queue/state.ts';
import type { Run } from '../../../src/core/state.ts';
import { keyOf } from '../model/checks.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 11 in the merge queue: whatever batches and kept passes save, BASE stands only on what has passed. */
export function baseStaysGreen(world: World): Watch {
  const ran = new Set<string>();
  let checks: string | null = null;
  return {
    ran: (key) => void ran.add(key),
    decided({ events, run }) {
      if (events.some(({ type }) => type === 'queue/landing-began')) checks = run.policy.checks;
    },
    advancing(landing) {
      const tip = landingTip(landing);
      if (landing.merges.length > 1) world.reached.add('batch landed');
      if (checks === null) return;
      if (!world.git.isGreen(tip)) throw new Broken(11, `${tip} turns BASE red`);
      if (!ran.has(keyOf(world, tip, checks)))
        throw new Broken(11, `BASE moves to ${tip}, whose tree never passed ${checks}`);
    },
  };
}

/** The queue sends back only a unit that is at fault on BASE itself, and a lost race costs nothing. */
export function onlyCulpritsPay(world: World): Watch {
  const { git } = world;
  const lostOn = new Map<string, string>();
  return {
    decided({ input, events, run }) {
      const isOfConflicts = input.type === 'clashes-tried' || input.type === 'batch-made';
      if (!isOfConflicts && input.type !== 'merge-tried') return;
      for (const event of events) {
        if (event.type !== 'unit/moved' || event.to !== 'rejected') continue;
        const { unit } = event;
        const sha = headOf(unitOf(run, unit));
        const isAtFault = isOfConflicts
          ? git.conflict(run.baseSha, sha)
          : git.isGreen(run.baseSha) && !git.isGreen(git.commit([run.baseSha, sha]));
        if (!isAtFault) throw new Broken(11, `${unit} is blamed for what others brought`);
        if (!isOfConflicts) continue;
        const pays = events.some((each) => each.type === 'unit/spent' && each.unit === unit);
        if (pays && lostOn.get(unit) !== run.baseSha && run.delivery === 'local')
          throw new Broken(11, `${unit} pays for losing a race`);
        lostOn.set(unit, run.baseSha);
      }
    },
  };
}

/** Promise 8 for `parallelChecks`: no check starts beyond it, and no slot idles while a head waits for one. */
export function slotsAreUsed(world: World): Watch {
  return {
    decided({ events, run }) {
      if (events.length === 0) return;
      const free = freeSlotsByHost(run);
      if (events.some((event) => takesSlot(event) && (free.get(event.host ?? 'local') ?? -1) < 0))
        throw new Broken(8, 'a check starts beyond the slots of its host');
      const idle = waitingHeads(run).find(({ task: { host: pin } }) => {
        const bound = run.policy.hosts?.find(({ name, checks }) => name === pin && checks !== 0)?.name;
        return [...free].some(([host, slots]) => slots > 0 && host === (bound ?? host));
      });
      if (idle) throw new Broken(8, `${idle.id} waits to be verified, and a slot is free`);
      if (run.queue.batches[1]?.state === 'checking') world.reached.add('checked ahead');
      if (events.some(({ type }) => type === 'queue/batch-split')) world.reached.add('batch halved');
      if ([...run.units.values()].some((unit) => holdersOf(run, unit).length > 0))
        world.reached.add('gave way');
    },
  };
}

/** Of the hosts that are up. */
function freeSlotsByHost({ policy, queue, hosts }: Run): Map<string, number> {
  const held = [...queue.slots, ...queue.batches.filter(holdsSlot)].map(({ host }) => host ?? 'local');
  return new Map(
    (policy.hosts ?? [{ name: 'local', checks: null }])
      .filter(({ name }) => name === 'local' || hosts.links.get(name)?.state === 'up')
      .map(({ name, checks }) => [
        name,
        (checks ?? policy.limits.parallelChecks ?? Infinity) - held.filter((host) => host === name).length,
      ]),
  );
}

const takesSlot = ({ type }: Event): boolean =>
  type === 'queue/slot-taken' || type === 'queue/batch-formed' || type === 'queue/batch-began';

const waitingHeads = (run: Run) =>
  [...run.units.values()].filter(
    (unit) =>
      unit.state === 'verifying' &&
      !unit.awaitsBase &&
      !run.queue.slots.some((slot) => slot.unit === unit.id) &&
      !needsTrying(run, unit) &&
      holdersOf(run, unit).length === 0,
  );
