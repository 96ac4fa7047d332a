import type { Link } from '../link/link.ts';
import type { Reach } from '../reach.ts';
import type { Visits } from './visit.ts';

export const visitsOver = (link: Link, reach: Reach, send: (shas: string[]) => Promise<void>): Visits => ({
  async command(worktree, visit) {
    const { facts } = await link.connection();
    // It passes through the shell of the host's user, whichever that is.
    const packed = Buffer.from(JSON.stringify({ ...visit, worktree })).toString('base64');
    return reach.argv([...facts.program, 'visit', packed], { tty: visit.terminal !== null });
  },
  stay: (id, signal) => link.ask('stay', { id }, { signal }),
  async change(worktree, request) {
    await send([request.base, request.head, request.since ?? []].flat());
    return link.ask('change', { worktree, request });
  },
});
