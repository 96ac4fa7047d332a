import type { Line } from '../core/prose/lines.ts';

export const joined = (...parts: (string | false | null | undefined)[]): string =>
  parts
    .map((part) => (part || '').trim())
    .filter(Boolean)
    .join('\n\n');

export const titled = (title: string, body: string | null | undefined): string =>
  body?.trim() ? `### ${title}\n\n${body.trim()}` : '';

/** The lines as they are written, moved left by `indent`. */
export const written = (lines: Line[], indent = 0): string => {
  const margin = new RegExp(`^[ \\t]{0,${indent}}`);
  return lines
    .map(({ raw }) => raw.replace(margin, ''))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
};

/** Keeps a builder that is shown a whole feature to its own part of it. */
export const background = (name: string, ...documents: string[]): string =>
  joined(
    `This is one task of the plan ${name}. Other builders do the other tasks, so do this one alone, and leave the plan's own file as it is.`,
    ...documents,
  );
