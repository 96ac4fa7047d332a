import { chat } from './chat.ts';
import type { Api, Reply } from './model.ts';

/** The Chat Completions API with the tools of Copilot CLI. */
export const copilot: Api = {
  ...chat,
  limit: (resetsAt) => ({
    ...chat.limit(resetsAt),
    body: { error: { message: 'Weekly usage limit reached', code: 'user_weekly_rate_limited' } },
  }),
  send: (response, reply, request) => chat.send(response, withTool(reply), request),
};

function withTool(reply: Reply): Reply {
  if ('run' in reply) {
    const mode = reply.background ? 'async' : 'sync';
    return { tool: 'bash', input: { command: reply.run, description: 'Run a command', mode } };
  }
  if ('write' in reply) return { tool: 'create', input: { path: reply.write, file_text: reply.content } };
  if (!('ask' in reply)) return reply;
  const properties = { choice: { type: 'string', title: 'Choice', enum: reply.options } };
  return { tool: 'ask_user', input: { message: reply.ask, requestedSchema: { properties } } };
}
