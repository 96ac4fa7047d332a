import { chat } from './chat.ts';
import type { Api, Reply } from './model.ts';

/** The Chat Completions API with the tools of pi. */
export const pi: Api = {
  ...chat,
  send: (response, reply, request) => chat.send(response, withTool(reply), request),
};

function withTool(reply: Reply): Reply {
  if ('run' in reply) return { tool: 'bash', input: { command: reply.run } };
  if ('write' in reply) return { tool: 'write', input: { path: reply.write, content: reply.content } };
  // It has no tool for questions.
  if ('ask' in reply)
    return { say: [reply.ask, ...reply.options.map((it, at) => `${at + 1}. ${it}`)].join('\n') };
  return reply;
}
