import { randomUUID } from 'node:crypto';
import { type Api, type Reply, sendEvents, tokensFor } from './model.ts';

/** The Responses API, for Codex. */
export const responses: Api = {
  aside: (_url, body) =>
    body.includes('single-line task title') ? { say: '{"title":"Scripted work"}' } : null,

  error: (status, message) => ({ error: { message, type: 'error', code: String(status) } }),

  overload: {
    status: 503,
    body: { error: { code: 'server_is_overloaded', message: 'The server is overloaded.' } },
  },

  limit: (resetsAt) => ({
    status: 429,
    body: {
      error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: Math.ceil(resetsAt / 1000) },
    },
    headers: {
      'x-codex-secondary-used-percent': '100',
      'x-codex-secondary-window-minutes': '10080',
      'x-codex-secondary-reset-at': String(Math.ceil(resetsAt / 1000)),
    },
  }),

  send(response, reply, { id }) {
    const { input, output } = tokensFor(id);
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    const responseId = `resp_${randomUUID()}`;
    sendEvents(response, [
      { type: 'response.created', response: { id: responseId } },
      { type: 'response.output_item.done', output_index: 0, item: itemFor(reply) },
      { type: 'response.completed', response: { id: responseId, usage } },
    ]);
  },
};

function itemFor(reply: Reply) {
  const call_id = `call_${randomUUID()}`;
  const call = (name: string, input: unknown) => ({
    type: 'function_call',
    call_id,
    name,
    arguments: JSON.stringify(input),
  });
  if ('say' in reply) {
    const content = [{ type: 'output_text', text: reply.say }];
    return { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content };
  }
  if ('run' in reply) {
    const escalation = { sandbox_permissions: 'require_escalated', justification: 'May I run this?' };
    return call('exec_command', {
      cmd: reply.run,
      yield_time_ms: 30_000,
      ...(reply.outsideSandbox && escalation),
    });
  }
  if ('tool' in reply) return { ...call(reply.tool, reply.input), namespace: reply.namespace };
  if ('write' in reply) {
    const added = reply.content.trimEnd().replace(/^/gm, '+');
    const input = `*** Begin Patch\n*** Add File: ${reply.write}\n${added}\n*** End Patch\n`;
    return { type: 'custom_tool_call', call_id, name: 'apply_patch', input };
  }
  return call('request_user_input_async', { questions: [{ title: reply.ask, options: reply.options }] });
}
