import { resolve } from 'node:path';
import { realPath } from '../../git/layout.ts';
import { type Table, tableAt, textAt } from '../table.ts';
import type { Wish } from './terms.ts';

/** Matches the names of the tools for files, in the CLIs that have hooks. */
export const FILE_TOOLS = '[Rr]ead|[Gg]rep|[Ww]rite|.*[Ee]dit|apply_patch';

const SHELL_TOOLS = ['Bash', 'run_shell_command'];
const PATH_KEYS = ['file_path', 'filePath', 'notebook_path', 'path'];

/** What the call of a tool, as a hook is told of it, would do. */
export function wishOf(event: Table, home: string): Wish {
  const tool = textAt(event, 'tool_name') ?? '';
  const input = tableAt(event, 'tool_input');
  const [line, url] = [textAt(input, 'command'), textAt(input, 'url')];
  if (SHELL_TOOLS.includes(tool) && line !== undefined) return { kind: 'command', tool, line };
  if (/^web_?fetch$/i.test(tool) && url && URL.canParse(url)) return { kind: 'web', tool, url };
  // A tool of an MCP server may be called anything.
  if (tool.startsWith('mcp_') || !new RegExp(`^(${FILE_TOOLS}|[Gg]lob)$`).test(tool))
    return { kind: 'tool', tool };

  const patched = textAt(input, 'patchText')?.match(/(?<=^\s*\*\*\* (?:\w+ File|Move to):).+/gm) ?? [];
  const paths = [...PATH_KEYS.flatMap((key) => textAt(input, key) ?? []), ...patched]
    .map((name) => name.trim().replace(/^~(?=\/|$)/, () => home))
    .map((name) => realPath(resolve(textAt(event, 'cwd') ?? '', name)));
  const use = /read|glob/i.test(tool) ? 'read' : /grep/i.test(tool) ? 'search' : 'write';
  return paths.length > 0 ? { kind: 'file', tool, use, paths } : { kind: 'tool', tool };
}
