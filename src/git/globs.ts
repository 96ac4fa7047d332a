import picomatch from 'picomatch';

/** Given one list, picomatch would let `!fixtures/**` match everything else instead of taking away. */
export function matcher(globs: string[]): (path: string) => boolean {
  const ignore = globs.filter((glob) => /^!(?!\()/.test(glob));
  // As people write them: a folder stands for all that is in it, and a leading slash for the root.
  const spelt = (glob: string) =>
    [glob, `${glob.replace(/\/$/, '')}/**`].map((each) => each.replace(/^\.?\//, ''));
  const wanted = globs.filter((glob) => !ignore.includes(glob)).flatMap(spelt);
  return picomatch(wanted, { dot: true, ignore: ignore.flatMap((glob) => spelt(glob.slice(1))) });
}
