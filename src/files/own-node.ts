import { delimiter, isAbsolute, join } from 'node:path';
import { shellQuote } from '../core/text.ts';

/** Prints where a Node is, past any version manager's shim, if it is new enough: `crc32` came with 20.15. */
const PROBE = `require("zlib").crc32 ? process.execPath : process.exit(1)`;

/** Node's options for a process that mostly waits: a small young generation, and one helper thread's arena in place of four. */
export const LEAN = ['--max-semi-space-size=1', '--v8-pool-size=1'];

/**
 * Lines for `sh` that become this process's Node with these arguments and the shell's own. An upgrade may remove that
 * binary in mid-run, so they then look for its successor: beside it under another version, and on this process's PATH.
 * Never on the PATH that they run under, or from their folder, which an agent could lead to a program of its own.
 */
export function execOwnNode(args: string[]): string {
  const folders = new Set((process.env.PATH ?? '').split(delimiter).filter(isAbsolute));
  const candidates = [
    process.execPath
      .split(/(?<=[/v-])\d+\.\d+\.\d+[^/]*/)
      .map(shellQuote)
      .join('*'),
    ...[...folders].map((folder) => shellQuote(join(folder, 'node'))),
  ];
  return [
    `pf_node=${shellQuote(process.execPath)}`,
    `[ -x "$pf_node" ] || for pf_each in ${candidates.join(' ')}; do`,
    `  [ -x "$pf_each" ] && pf_found=$(cd / && "$pf_each" -p '${PROBE}' </dev/null 2>/dev/null) &&`,
    '    pf_node=$pf_found && break',
    'done',
    `exec "$pf_node" ${args.map(shellQuote).join(' ')} "$@"`,
  ].join('\n');
}
