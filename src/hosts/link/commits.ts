import { PassThrough } from 'node:stream';
import { failed } from '../../core/problem.ts';
import { serially } from '../../core/serially.ts';
import { shortSha } from '../../core/text.ts';
import { commitsAmong, type Held, shallowCommits, tagsBehind, takePack, writePack } from '../../git/packs.ts';
import type { RemoteOptions } from '../interface.ts';
import type { Link } from './link.ts';
import { requirePortable } from './portable.ts';

const MOST_FETCHED_BYTES = 2 * 1024 ** 3;

/** Commits both ways, in one round trip: each connection knows what the host holds. */
export function carryCommits(link: Link, { paths, name }: RemoteOptions) {
  /** Tags take long to list, so they go only with a connection's first commits. */
  const tagged = new WeakSet<Held>();

  async function send(shas: string[]): Promise<void> {
    const { ask, held, state } = await link.connection();
    const lacking = () => [...new Set(shas)].filter((sha) => !held.commits.includes(sha));
    if (lacking().length === 0) return;
    // Many launches need the same commit at once.
    await serially(`sending to ${name} ${state}`, async () => {
      const wanted = lacking();
      if (wanted.length === 0) return;
      const shallow = shallowCommits(paths.commonDir);
      const over = new AbortController();
      const [tags] = await Promise.all([
        tagged.has(held) ? [] : tagsBehind(paths.root, wanted),
        requirePortable(paths, wanted),
      ]);
      const objects = [...wanted, ...tags.map(({ id }) => id)];
      await ask(
        'takeCommits',
        { shas: wanted, shallow, tags },
        { body: (into) => writePack(paths.root, { wanted: objects, held, into, signal: over.signal }) },
      ).finally(() => over.abort());
      tagged.add(held);
      held.commits.push(...wanted);
      held.shallow = [...new Set([...held.shallow, ...shallow])];
    });
  }

  const isHere = async (sha: string): Promise<boolean> => (await commitsAmong(paths.root, [sha])).length > 0;

  async function fetch(sha: string): Promise<void> {
    if (await isHere(sha)) return;
    const { ask, held } = await link.connection();
    const shared = { commits: await commitsAmong(paths.root, held.commits), shallow: [] };
    const pack = new PassThrough();
    let bytes = 0;
    const asked = ask(
      'giveCommits',
      { sha, held: shared },
      {
        onPart(part) {
          const chunk = Buffer.from(part.type === 'bytes' ? part.data : '', 'base64');
          bytes += chunk.length;
          if (bytes > MOST_FETCHED_BYTES) throw failed(`${shortSha(sha)} brings more than 2 GB from ${name}`);
          pack.write(chunk);
        },
      },
    ).finally(() => pack.end());
    // Why the host stopped sending says more than why git could not read the pack.
    const taken = takePack(paths.root, pack, { strict: true });
    await Promise.allSettled([asked, taken]);
    await asked;
    await taken;
    if (!(await isHere(sha))) throw failed(`${name} did not send the commit ${shortSha(sha)}`);
    held.commits.push(sha);
  }

  async function fetched(sha: string | null): Promise<string | null> {
    if (sha) await fetch(sha);
    return sha;
  }

  return { send, fetch, fetched };
}
