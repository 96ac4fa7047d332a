/** The first few of many paths, for one line. */
export function someOf(paths: string[], most = 5): string {
  const rest = paths.length - most;
  return paths.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
