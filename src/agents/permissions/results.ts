import { hostsIn, isLoopback } from '../../core/sandbox/hosts.ts';
import { realPath } from '../../git/layout.ts';
import type { Call } from '../adapter.ts';
import type { Wish } from './terms.ts';

// What a CLI refuses by itself shows only in the result that it gives its model.

export function codexRefused(result: string, { tool, input }: Call): Wish[] {
  if (result.includes('MCP tool call requires approval'))
    return (`${tool} ${input}`.match(/\bmcp__\w+/g) ?? []).map((name) => ({ kind: 'tool', tool: name }));
  if (result.includes('patch rejected: writing outside')) {
    const paths = input.match(/(?<=\*\*\* (?:\w+ File|Move to): )\/.*?(?=$|\\n)/gm) ?? [];
    return paths.map((path) => ({ kind: 'file', tool, use: 'write', paths: [realPath(path)] }));
  }
  // It names no port, which the entry for a server of this machine needs.
  return (result.match(/(?<=Network access to \\*")[\w.-]+(?=\\*" was blocked)/g) ?? [])
    .flatMap((host) =>
      isLoopback(host) ? hostsIn(input).filter((entry) => entry.startsWith(`${host}:`)) : host,
    )
    .map((host) => ({ kind: 'web', tool, url: `http://${host}` }));
}

export function geminiRefused(result: string, { tool }: Call): Wish[] {
  const path = /Path not in workspace: Attempted path "(.+?)" resolves outside/.exec(result)?.[1];
  const use = /^(write_file|replace)$/.test(tool) ? 'write' : 'read';
  return path ? [{ kind: 'file', tool, use, paths: [realPath(path)] }] : [];
}
