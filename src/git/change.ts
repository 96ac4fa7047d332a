import { type Place, withoutLocalAttributes } from './attributes.ts';
import { type Diff, type DiffFile, type DiffRequest, diffIn, partingOf, sinceHead } from './diff.ts';
import { generatedAmong } from './generated.ts';
import type { Repository } from './repository.ts';
import { git, nulSeparated } from './run.ts';
import { tipsOf, withSnapshot } from './uncommitted.ts';

export type ChangeRequest = {
  base: string;
  head: string;
  /** An earlier head, to show only what has changed since. */
  since: string | null;
  /** A checkout, to show its files as they are now. */
  checkout: string | null;
  /** One file, with that many unchanged lines around each change. */
  only?: { file: Pick<DiffFile, 'path' | 'renamedFrom'>; context?: number };
};

export type ChangedFile = DiffFile & {
  generated: boolean;
  uncommitted: boolean;
  /** `null` where there was no room for it. A file that is asked for by itself has one, which may be `cut`. */
  patch: string | null;
  cut: boolean;
};

export type Change = {
  files: ChangedFile[];
  /** Counts unlisted files too. */
  fileCount: number;
  /** It shows something other than the head. */
  uncommitted: boolean;
  /** Uncommitted files that are too large, too many or unreadable. */
  leftOut: string[];
};

/** A unit's work, for a person to read. Only a file's content can make it binary, and only `base` generated. */
export async function readChange({ root, commonDir }: Repository, request: ChangeRequest): Promise<Change> {
  const { base, head, since, checkout, only } = request;
  const tips = checkout ? await tipsOf(checkout) : [];
  const stands = await partingOf(root, base, ...(tips.length > 0 ? tips : [head]));
  const start = since ? await sinceHead(root, { base, earlier: since, head: stands }) : { from: stands };
  const named = [only?.file.path ?? [], only?.file.renamedFrom ?? []].flat();
  const range = {
    ...start,
    ...(only && { context: only.context, paths: named.map((path) => `:(literal)${path}`) }),
  };

  async function read(
    place: Pick<Place, 'cwd' | 'env'>,
    to: string,
    leftOut: string[] = [],
  ): Promise<Change> {
    const asked = { ...range, to };
    const listing = diffIn(place, asked);
    const paths = listing.then(
      ({ files }) => files.map(({ path }) => path),
      () => [],
    );
    const [diff, generated, uncommitted] = await Promise.all([
      listing,
      generatedAmong(root, base, paths),
      to === head ? new Set<string>() : pathsBetween(place, head, to),
    ]);
    // The bulk of generated files must not take the room of the others.
    const rest =
      diff.cut && !only && generated.size > 0 ? await diffIn(place, without(generated, asked)) : null;
    const patches = new Map([...patchesOf(diff, Boolean(only)), ...(rest ? patchesOf(rest, false) : [])]);
    const files = diff.files.map((file) => ({
      ...file,
      generated: generated.has(file.path),
      uncommitted: uncommitted.has(file.path),
      patch: patches.get(file.path) ?? null,
      cut: diff.cut && Boolean(only),
    }));
    return { files, fileCount: diff.fileCount, uncommitted: uncommitted.size + leftOut.length > 0, leftOut };
  }

  const [tip] = tips;
  return checkout && tip
    ? withSnapshot(commonDir, { checkout, head: tip }, ({ env, tree, leftOut }) =>
        read({ cwd: checkout, env }, tree, leftOut),
      )
    : withoutLocalAttributes(commonDir, (env) => read({ cwd: root, env }, head), '* !diff\n');
}

async function pathsBetween(
  { cwd, env }: Pick<Place, 'cwd' | 'env'>,
  from: string,
  to: string,
): Promise<Set<string>> {
  return new Set(
    nulSeparated(await git(cwd, ['diff-tree', '-r', '--name-only', '-z', from, to, '--'], { env })),
  );
}

const without = (files: Set<string>, request: DiffRequest): DiffRequest => ({
  ...request,
  paths: [...(request.paths ?? []), ...[...files].map((path) => `:(exclude,literal)${path}`)],
});

/** Git prints the patches in the order of its listing. */
function patchesOf({ text, cut, files }: Diff, evenIfCut: boolean): [path: string, patch: string][] {
  const patches: string[] = [];
  let heading = '';
  for (const part of `\n${text}`.split('\ndiff --git ').slice(1)) {
    const opening = part.slice(0, part.indexOf('\n'));
    // A file that turns into a link has two patches under one heading.
    patches.push(opening === heading ? `${patches.pop()}\ndiff --git ${part}` : part);
    heading = opening;
  }
  if (cut && !evenIfCut) patches.pop();
  return files.slice(0, patches.length).map(({ path }, index) => [path, patches[index] ?? '']);
}
