import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { shellQuote } from '../core/text.ts';

export const SCRIPTED_COMMANDS = ['status', 'start', 'checkpoint', 'verify', 'finish', 'resume'];

/**
 * How an npm script in this checkout can reach panefleet, whose binary is `self`. `portable` says
 * whether that would work on another machine too.
 */
export function launcher(
  checkout: string,
  self: string,
  path: string,
): { command: string; portable: boolean } {
  // npx puts its cache on the PATH for one command only.
  const byNpx = (file: string): boolean => file.includes('/_npx/');
  const folders = [join(checkout, 'node_modules/.bin'), ...path.split(delimiter)];
  if (folders.some((dir) => !byNpx(dir) && existsSync(join(dir, 'panefleet')))) {
    return { command: 'panefleet', portable: true };
  }
  const binary = realpathSync(self);
  if (byNpx(binary)) return { command: 'npx --yes panefleet', portable: true };
  const inside = relative(checkout, binary);
  const portable = !inside.startsWith('../');
  return { command: `node ${shellQuote(portable ? inside : binary)}`, portable };
}

/** Adds scripts to the text of a package.json, in its own style, changing nothing that is there. */
export function withScripts(manifest: string, scripts: [name: string, line: string][]): string {
  // A space in place of a byte-order mark keeps the offsets.
  const root = parseTree(manifest.replace(/^\uFEFF/, ' ')) as Node;
  const eol = manifest.includes('\r\n') ? '\r\n' : '\n';
  const step = /\n([ \t]*)"/.exec(manifest)?.[1] ?? (root.children?.length ? null : '  ');
  const colon = /"([ \t]*:[ \t]*)/.exec(manifest)?.[1] ?? ': ';
  const lineAt = (depth: number): string => (step === null ? '' : eol + step.repeat(depth));
  const members = scripts.map(([name, line]) => JSON.stringify(name) + colon + JSON.stringify(line));

  const append = (object: Node, added: string[], depth: number): string => {
    const last = object.children?.at(-1);
    if (!last) {
      const filled = `{${added.map((member) => lineAt(depth) + member).join(',')}${lineAt(depth - 1)}}`;
      return manifest.slice(0, object.offset) + filled + manifest.slice(object.offset + object.length);
    }
    const before = manifest.slice(0, last.offset);
    const gap = before.slice(before.trimEnd().length);
    const end = last.offset + last.length;
    return manifest.slice(0, end) + added.map((member) => `,${gap}${member}`).join('') + manifest.slice(end);
  };
  const existing = findNodeAtLocation(root, ['scripts']);
  if (existing) return append(existing, members, 2);
  return append(
    root,
    [`"scripts"${colon}{${members.map((member) => lineAt(2) + member).join(',')}${lineAt(1)}}`],
    1,
  );
}
