import { randomUUID } from 'node:crypto';
import { type Api, questionsOf, type Reply, secondsUntil, sendEvents, tokensFor } from './model.ts';

/** The Chat Completions API, for OpenCode. */
export const chat: Api = {
  aside: (_url, body) => (JSON.parse(body).tools?.length ? null : { say: 'Scripted work' }),

  error: (status, message) => ({ error: { message, type: 'error', code: String(status) } }),

  overload: { status: 529, body: { error: { message: 'Overloaded', type: 'overloaded_error' } } },

  limit: (resetsAt) => ({
    status: 429,
    body: chat.error(429, 'Weekly usage limit reached'),
    headers: { 'retry-after': String(secondsUntil(resetsAt)) },
  }),

  send(response, reply, { id }) {
    const { input, output } = tokensFor(id);
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    sendEvents(response, [
      { choices: [{ index: 0, delta: { role: 'assistant', ...deltaFor(reply) } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'say' in reply ? 'stop' : 'tool_calls' }], usage },
      '[DONE]',
    ]);
  },
};

function deltaFor(reply: Reply) {
  const call = (name: string, input: unknown) => ({
    tool_calls: [
      { index: 0, id: randomUUID(), type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  });
  if ('say' in reply) return { content: reply.say };
  if ('run' in reply) return call('bash', { command: reply.run, description: 'Run a command' });
  if ('tool' in reply) return call(reply.tool, reply.input);
  if ('write' in reply) return call('write', { filePath: reply.write, content: reply.content });
  return call('question', { questions: questionsOf(reply) });
}
