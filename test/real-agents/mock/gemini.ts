import { type Api, questionsOf, type Reply, secondsUntil, sendEvents, tokensFor } from './model.ts';

const STATUSES = { 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED', 500: 'INTERNAL' };

/** The Gemini API, for Gemini CLI. */
export const gemini: Api = {
  aside: (url) =>
    url.includes(':streamGenerateContent')
      ? null
      : { say: '{"complexity_reasoning":"scripted","complexity_score":1,"next_speaker":"user"}' },

  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? 'INVALID_ARGUMENT' } }),

  overload: {
    status: 503,
    body: { error: { code: 503, message: 'The model is overloaded.', status: 'UNAVAILABLE' } },
  },

  limit(resetsAt) {
    const details = [
      {
        '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
        reason: 'QUOTA_EXHAUSTED',
        domain: 'cloudcode-pa.googleapis.com',
      },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${secondsUntil(resetsAt)}s` },
    ];
    // Gemini CLI hides the first wording by default, and calls it high demand, which for a short while is no limit.
    const message =
      secondsUntil(resetsAt) > 300
        ? 'You have exhausted your capacity on this model.'
        : 'The quota for this model is used up.';
    return { status: 429, body: { error: { code: 429, message, status: STATUSES[429], details } } };
  },

  send(response, reply, { id }) {
    const { input, output } = tokensFor(id);
    const chunk = {
      candidates: [{ content: { role: 'model', parts: [partFor(reply)] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    };
    if (id > 0) return sendEvents(response, [chunk]);
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...chunk, totalTokens: 1 }));
  },
};

function partFor(reply: Reply) {
  const call = (name: string, args: unknown) => ({ functionCall: { name, args } });
  if ('say' in reply) return { text: reply.say };
  if ('run' in reply)
    return call('run_shell_command', { command: reply.run, is_background: reply.background });
  if ('tool' in reply) return call(reply.tool, reply.input);
  if ('write' in reply) return call('write_file', { file_path: reply.write, content: reply.content });
  return call('ask_user', {
    questions: questionsOf(reply).map((question) => ({ ...question, type: 'choice' })),
  });
}
