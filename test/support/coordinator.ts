import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { BINARY } from './fleet.ts';

/** An MCP client of a fleet's `panefleet mcp`. `call` returns the tool's JSON, with `isError` where that is set. */
export async function coordinate(fleet, { cwd = fleet.repo.dir, env = {} } = {}) {
  const client = new Client({ name: 'desk', version: '1' });
  const server = { command: process.execPath, args: [BINARY, 'mcp'], cwd, env: { ...fleet.env, ...env } };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  async function call(name, input = {}, options = undefined) {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    const [{ text }] = content;
    return { ...(text.startsWith('{') ? JSON.parse(text) : { text }), ...(isError && { isError }) };
  }
  return { client, call };
}
