import type { Confirmed } from '../delivery/inputs.ts';

const PLACE = /^\s*`?([^\n`]+?):(\d+)/;

/** The file that a finding of the form "PATH:LINE: `the line` what is wrong" speaks of. */
export const pathOf = (finding: string): string | undefined => PLACE.exec(finding)?.[1]?.replace(/^\.\//, '');

/**
 * A finding is confirmed only if it quotes a whole line of that file. Models miscount lines, so the
 * nearest line with those words stands for the number given.
 */
export function confirm(finding: string, file: string): Confirmed | null {
  const [place = '', , stated] = PLACE.exec(finding) ?? [];
  const path = pathOf(finding);
  const rest = finding.slice(place.length).replace(/^(?:-\d+)?`?:/, '');
  const quoted = [...rest.matchAll(/`\s*/g)].map((match) => match.index + match[0].length);
  const isQuoted = (quote: string) =>
    quote !== '' &&
    quoted.some((at) => rest.startsWith(quote, at) && /^\s*`/.test(rest.slice(at + quote.length)));
  const [nearest] = file
    .split('\n')
    .map((text, index) => ({ quote: text.trim(), line: index + 1 }))
    .filter(({ quote }) => isQuoted(quote))
    .sort((a, b) => Math.abs(a.line - Number(stated)) - Math.abs(b.line - Number(stated)));
  if (!nearest || !path) return null;
  const after = rest.slice(rest.indexOf(nearest.quote) + nearest.quote.length);
  const leads = /^[\s`]*$/.test(rest.slice(0, rest.indexOf(nearest.quote)));
  const says = (leads ? after.replace(/^\s*`+[\s:—-]*/, '') : rest).trim();
  return says ? { path, ...nearest, says } : null;
}
