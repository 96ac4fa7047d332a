import { randomUUID } from 'node:crypto';
import { type Api, questionsOf, type Reply, sendEvents, tokensFor } from './model.ts';

const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error', 500: 'api_error' };

/** The Messages API, for Claude Code. */
export const anthropic: Api = {
  aside: (url, body) =>
    url.includes('count_tokens') || !JSON.parse(body).tools?.length
      ? { say: '{"title":"Scripted work"}' }
      : null,

  error: (status, message) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'invalid_request_error', message },
  }),

  overload: {
    status: 529,
    body: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
  },

  // Claude Code reads these headers only under a subscription.
  limit: (resetsAt) => ({
    status: 429,
    body: anthropic.error(429, "This request would exceed your account's rate limit."),
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'seven_day',
      'anthropic-ratelimit-unified-reset': String(Math.ceil(resetsAt / 1000)),
    },
  }),

  send(response, reply, { id, url, body }) {
    if (url.includes('count_tokens')) return void response.end('{"input_tokens":1}');
    const tokens = tokensFor(id);
    const message = {
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model: JSON.parse(body).model,
      content: [],
      usage: { input_tokens: tokens.input, output_tokens: 0 },
    };
    const tool = 'say' in reply ? null : toolFor(reply);
    const block = tool
      ? { type: 'tool_use', id: `toolu_${randomUUID()}`, name: tool.name, input: {} }
      : { type: 'text', text: '' };
    const delta =
      'say' in reply
        ? { type: 'text_delta', text: reply.say }
        : { type: 'input_json_delta', partial_json: JSON.stringify(tool?.input) };
    sendEvents(response, [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: tool ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: tokens.output },
      },
      { type: 'message_stop' },
    ]);
  },
};

function toolFor(reply: Exclude<Reply, { say: string }>) {
  if ('run' in reply) {
    return { name: 'Bash', input: { command: reply.run, run_in_background: reply.background } };
  }
  if ('tool' in reply) return { name: reply.tool, input: reply.input };
  if ('write' in reply) return { name: 'Write', input: { file_path: reply.write, content: reply.content } };
  const questions = questionsOf(reply).map((question) => ({ ...question, multiSelect: false }));
  return { name: 'AskUserQuestion', input: { questions } };
}
