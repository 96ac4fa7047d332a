import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Logs Copilot CLI in to a GitHub on loopback, in place of a provider of the user's own. The model stays the same. */
export async function subscribeToCopilot({ env, model }): Promise<void> {
  const capabilities = {
    type: 'chat',
    family: env.COPILOT_MODEL,
    supports: { tool_calls: true, streaming: true },
    limits: { max_prompt_tokens: 128_000, max_context_window_tokens: 200_000, max_output_tokens: 16_000 },
  };
  const offered = {
    id: env.COPILOT_MODEL,
    name: 'Model',
    policy: { state: 'enabled' },
    model_picker_enabled: true,
    capabilities,
  };

  const server = createServer((asked, response) => {
    if (asked.url === '/chat/completions') {
      const onward = request(`${model.url}/v1${asked.url}`, { method: 'POST' }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 500, reply.headers)),
      );
      asked.pipe(onward).on('error', () => response.destroy());
      return void response.on('close', () => onward.destroy());
    }
    const answer = {
      '/copilot_internal/user': {
        login: 'tester',
        copilot_plan: 'individual',
        chat_enabled: true,
        endpoints: { api: url },
      },
      '/models': { data: [offered] },
    }[asked.url ?? ''];
    response.writeHead(answer ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => void server.close().closeAllConnections());

  for (const name of Object.keys(env)) if (/^COPILOT_(OFFLINE|PROVIDER_)/.test(name)) delete env[name];
  Object.assign(env, {
    COPILOT_API_URL: url,
    COPILOT_DEBUG_GITHUB_API_URL: url,
    COPILOT_GITHUB_TOKEN: 'gho_dummy',
  });
}
