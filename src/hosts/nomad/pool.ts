import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { isSame } from '../../core/config-change.ts';
import { failed, messageOf } from '../../core/problem.ts';
import { plainName } from '../../workplace/places.ts';
import { type RemoteWorkplace, Unreachable } from '../interface.ts';
import { askNomad, clusterOf, Refusal } from './api.ts';
import { type Entry, openBook } from './book.ts';
import type { Pool, PoolOptions, PoolState } from './interface.ts';
import { followJob, type Job } from './job.ts';
import { jobSpec } from './job-spec.ts';
import { lookout } from './lookout.ts';
import { mayRun, standingOf } from './standing.ts';
import { type Survey, survey } from './survey.ts';
import { SHORT_LEASE_SECONDS } from './task.ts';

const STOPPING_MS = 120_000;

/** Returns at once, and asks Nomad meanwhile. */
export function nomadPool(options: PoolOptions): Pool {
  const { name: host, env } = options;
  const book = openBook(options.paths, host);
  const prefix = `panefleet-${book.id}-`;
  const stemOf = (name: string) => `${prefix}${plainName(name).slice(-80)}-`;
  const jobs = new Map<string, Job>();
  let state: PoolState | undefined;

  // A link that is up proves that its allocation runs.
  const isQuiet = () => state?.is === 'up' && [...jobs.values()].every((job) => job.state()?.is === 'up');
  const { hurry, stop } = lookout(look, () => (isQuiet() ? 30_000 : 3000));
  for (const [name, entry] of book.entries) follow(name, entry);
  void hurry();

  function follow(name: string, entry: Entry): Job {
    const job = followJob(name, entry, book, options, hurry);
    jobs.set(name, job);
    return job;
  }

  function become(next: PoolState): void {
    if (!isSame(state, next)) options.onPool(next);
    state = next;
  }

  function unreachable(error: unknown): Unreachable {
    become({ is: 'down', why: messageOf(error) });
    return new Unreachable(host, messageOf(error));
  }

  const isWanted = (id: string) =>
    [...jobs.values()].some((job) => job.entry.id === id && job.state()?.is !== 'gone');

  /** Tells each job where it stands, and stops those that nobody wants. */
  async function look(): Promise<Survey> {
    const accepted = new Set([...jobs.values()].filter(({ entry }) => entry.accepted));
    const seen = await survey(env(), prefix).catch((error) => Promise.reject(unreachable(error)));
    for (const job of jobs.values()) {
      const standing = standingOf(seen, job.entry.id, job.entry.allocation);
      if (standing.is !== 'absent' || accepted.has(job)) job.see(standing);
    }
    for (const { ID } of seen.jobs.filter(({ ID }) => !isWanted(ID))) {
      const path = `/v1/job/${encodeURIComponent(ID)}?purge=true`;
      await askNomad(env(), { method: 'DELETE', path }, z.object({})).catch((error) =>
        Promise.reject(unreachable(error)),
      );
    }
    become({ is: 'up' });
    return seen;
  }

  function enter(name: string, fields: Pick<Entry, 'holds' | 'unit' | 'place'>): Job {
    const id = `${stemOf(name)}${randomBytes(4).toString('hex')}`;
    const entry = { id, cluster: clusterOf(env()), accepted: false, ...fields };
    book.entries.set(name, entry);
    book.save();
    return follow(name, entry);
  }

  async function submit({ entry }: Job, isBrief = false): Promise<void> {
    if (entry.accepted) return;
    const { id, holds, unit } = entry;
    const settings = options.settings();
    const place = entry.place ?? (unit === undefined ? undefined : book.places.get(unit));
    const leaseSeconds = isBrief ? SHORT_LEASE_SECONDS : settings.keepHours * 3600;
    const task = { pool: book.id, newBerth: id.slice(-8), wished: place?.berth, holds, leaseSeconds };
    const body = { Job: jobSpec(id, settings, task, place?.node) };
    await askNomad(env(), { method: 'POST', path: '/v1/jobs', body }, z.object({})).catch((error) => {
      throw error instanceof Refusal
        ? failed(`Nomad refuses the job for ${host}: ${error.message}`)
        : unreachable(error);
    });
    Object.assign(entry, { accepted: true, cluster: clusterOf(env()) });
    book.save();
    void hurry();
  }

  const isDecided = (job: Job) => ['up', 'down', 'gone'].includes(job.state()?.is ?? '');

  function reached(job: Job): RemoteWorkplace {
    const [now, remote] = [job.state(), job.remote()];
    if (now?.is === 'up' && remote) return remote;
    throw new Unreachable(host, now && 'why' in now ? now.why : 'its job is not reached yet');
  }

  async function find(name: string): Promise<RemoteWorkplace | null> {
    if (jobs.has(name) && !jobs.get(name)?.state()) await hurry();
    const job = jobs.get(name);
    return job?.state()?.is === 'down' ? (job.remote() ?? reached(job)) : (job?.remote() ?? null);
  }

  async function drop(name: string): Promise<void> {
    const job = jobs.get(name);
    await job?.release(true);
    if (!job || jobs.get(name) !== job) return;
    jobs.delete(name);
    book.entries.delete(name);
    book.save();
  }

  /** Waits until nothing runs whose id begins so, but for the jobs that are wanted. */
  async function stopped(stem: string): Promise<void> {
    const isOver = (id: string) => !id.startsWith(stem) || isWanted(id);
    for (const deadline = performance.now() + STOPPING_MS; performance.now() < deadline; await sleep(200)) {
      const { jobs: listed, allocations } = await hurry();
      if (
        [...listed.map(({ ID }) => ID), ...allocations.filter(mayRun).map(({ JobID }) => JobID)].every(isOver)
      )
        return;
    }
    throw new Unreachable(host, 'Nomad has been told to stop a job, which still runs');
  }

  return {
    find,

    async start(name, { signal, unit, check }) {
      const job = jobs.get(name) ?? enter(name, { holds: unit === undefined ? 'nothing' : 'work', unit });
      await submit(job, check);
      await job.until(() => isDecided(job), signal);
      return reached(job);
    },

    async recover(name, signal) {
      await find(name);
      let job = jobs.get(name);
      if (job?.state()?.is === 'gone' && job.entry.holds === 'work' && job.entry.place) {
        await stopped(stemOf(name));
        job = enter(name, { holds: 'recovery', place: job.entry.place });
      }
      if (job?.entry.holds !== 'recovery') return find(name);
      const recovery = job;
      const fitsNowhere = (standing = recovery.standing()) =>
        standing?.is === 'pending' && standing.fitsNowhere;
      await submit(recovery, true);
      await recovery.until(() => isDecided(recovery) || Boolean(fitsNowhere()), signal);
      if (!fitsNowhere() && recovery.state()?.is !== 'gone') return reached(recovery);
      const { nodeName, berth } = recovery.entry.place ?? {};
      options.owner.note(
        `no job can fetch what ${name} left on ${nodeName}; it may still be there, in ~/panefleet-hosts/pools/${book.id}/${berth}`,
      );
      return null;
    },

    async end(name) {
      await drop(name);
      await stopped(stemOf(name));
    },

    async sweep(live) {
      await Promise.all([...jobs.keys()].filter((name) => !live.includes(name)).map(drop));
      await stopped(prefix);
    },

    async close() {
      await Promise.all([stop(), ...[...jobs.values()].map((job) => job.release(false))]);
    },
  };
}
