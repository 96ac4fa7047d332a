import type { Pull } from '../../core/delivery/records.ts';
import { mergeMessage } from '../../core/github/description.ts';
import { passedBatch } from '../../core/queue/order.ts';
import type { Unit } from '../../core/state.ts';
import { Fault, isFault } from '../../github/fault.ts';
import { joinQueue, leaveQueue, mergePull, type Queue, readQueue } from '../../github/merge.ts';
import { allowedMethods } from '../../github/methods.ts';
import { readPull } from '../../github/pulls.ts';
import { earlyClosing } from './description.ts';
import { look } from './look.ts';
import { findUpstream, followBase } from './places.ts';
import type { Visit } from './visit.ts';

/** GitHub also refuses while BASE is moving or it has yet to notice a conflict, which a later look shows. */
const MOST_REFUSALS = 3;

/**
 * Has GitHub merge a head whose merge `onto` BASE has passed, or hands it to GitHub's own merge queue, which needs
 * no such trial. Each try looks first, so a merge that went through unseen is proven and not repeated.
 */
export function merger(sha: string, onto: string | null): (visit: Visit, unit: Unit) => Promise<void> {
  let refusals = 0;

  return async (visit, unit) => {
    if (!(await look(visit, unit)) || !unit.github.pull || unit.state !== 'merging') return;
    const { pull } = unit.github;
    // An Enterprise Server that predates merge queues refuses the question.
    const queue = await readQueue(visit.github, pull.repository, pull.number).catch((error) => {
      if (pull.queue || !isFault(error, 'refused', 'missing')) throw error;
    });
    const isQueued = queue && (queue.enabled || pull.queue);
    const why = !pull.queue && (await earlyClosing(visit, unit, sha));
    if (why) return visit.tell({ type: 'github/refused', unit: unit.id, sha, why });
    try {
      if (isQueued) return await passQueue(visit, unit, pull, queue, sha);
      const method = await methodFor(visit, pull);
      const message = mergeMessage(unit, await readPull(visit.github, pull.repository, pull.number));
      // On a BASE that has moved, the merge is tried again. No request may come between this look and the merge.
      if ((await followBase(visit, await findUpstream(visit))) !== onto) return;
      const commit = passedBatch(visit.store.run)?.commits.at(-1);
      if (commit) visit.tell({ type: 'github/merge-sent', unit: unit.id, sha, commit });
      await mergePull(visit.github, pull.repository, pull.number, sha, method, message);
    } catch (error) {
      if (!isFault(error, 'refused', 'missing')) throw error;
      if (++refusals < MOST_REFUSALS) return;
      return visit.tell({
        type: 'github/refused',
        unit: unit.id,
        sha,
        why: `it could not be merged. ${error.message}`,
      });
    }
    await look(visit, unit);
  };
}

/** A unit that is no longer to be merged must not be merged by the queue. */
export async function dequeue(visit: Visit, unit: Unit): Promise<void> {
  const { pull } = unit.github;
  if (!pull) return;
  const queue = await readQueue(visit.github, pull.repository, pull.number);
  if (queue.queued) await leaveQueue(visit.github, queue);
  visit.tell({ type: 'github/dequeued', unit: unit.id, reason: 'withdrawn', mendable: false });
}

async function passQueue(visit: Visit, unit: Unit, pull: Pull, queue: Queue, sha: string): Promise<void> {
  const { removals, queued, reason } = queue;
  if (!pull.queue) visit.tell({ type: 'github/queueing', unit: unit.id, removals });
  if (queued) return;
  if (!pull.queue || removals === pull.queue.removals) return joinQueue(visit.github, queue, sha);
  // A merge, too, takes a pull request out of the queue.
  if (/^merged?$/i.test(reason ?? '') || !(await look(visit, unit))) return;
  visit.tell({
    type: 'github/dequeued',
    unit: unit.id,
    reason: reason ?? 'no reason given',
    mendable: /fail|conflict/i.test(reason ?? ''),
  });
}

async function methodFor({ github, store }: Visit, { repository }: Pull) {
  const { base, policy } = store.run;
  const methods = await allowedMethods(github, repository, base);
  const method = policy.github.mergeMethod ?? methods[0];
  if (method && methods.includes(method)) return method;
  throw new Fault(
    'refused',
    methods.length > 0
      ? `${base} of ${repository} allows ${methods.join(' and ')}, and github.mergeMethod is ${method}.`
      : `The settings of ${repository} and the rules of ${base} leave no merge method.`,
  );
}
