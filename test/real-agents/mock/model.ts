import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** One reply of the model. */
export type Step =
  | { say: string }
  | { run: string; background?: boolean; outsideSandbox?: boolean }
  | { write: string; content: string }
  | { ask: string; options: string[] }
  /** Any other tool, by the CLI's own name for it. Codex keeps those of an MCP server in a namespace. */
  | { tool: string; input: object; namespace?: string }
  /** This request and every later one fail, until the next step is added. */
  | { fail: number; message: string }
  /** So many requests find the provider overloaded. */
  | { overload: number }
  /** The account's allowance is used up until this time, in milliseconds since the epoch. */
  | { limit: number };

export type Reply = Exclude<Step, { fail: number } | { overload: number } | { limit: number }>;

export type Refusal = { status: number; body: unknown; headers?: Record<string, string> };

/** One provider's wire format. */
export type Api = {
  /** The reply to a request that is no part of the conversation, such as one for a title. */
  aside(url: string, body: string): Reply | null;
  send(response: ServerResponse, reply: Reply, request: { id: number; url: string; body: string }): void;
  error(status: number, message: string): unknown;
  overload: Refusal;
  limit(resetsAt: number): Refusal;
};

/** What each reply in the conversation is said to have used. Asides use nothing. */
export const TOKENS = { input: 1000, output: 200 };

export type Model = Awaited<ReturnType<typeof startModel>>;

/** A model on loopback that plays its steps in order. With none left it keeps the agent waiting. */
export async function startModel(api: Api) {
  const steps: Step[] = [];
  const requests: { url: string; body: string }[] = [];
  const waiting: { response: ServerResponse; id: number; url: string; body: string }[] = [];

  function play(): void {
    while (steps[0] && waiting[0]) {
      const [step, request] = [steps[0], waiting[0]];
      if ('limit' in step && step.limit <= Date.now()) {
        steps.shift();
        continue;
      }
      waiting.shift();
      if (request.response.destroyed) continue;
      if ('fail' in step) {
        refuse(request.response, { status: step.fail, body: api.error(step.fail, step.message) });
      } else if ('overload' in step) {
        steps.splice(0, 1, ...(step.overload > 1 ? [{ overload: step.overload - 1 }] : []));
        refuse(request.response, api.overload);
      } else if ('limit' in step) {
        refuse(request.response, api.limit(step.limit));
      } else {
        steps.shift();
        api.send(request.response, step, request);
      }
    }
  }

  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const url = request.url ?? '';
    if (request.method !== 'POST' || !body) return void response.writeHead(404).end();
    const aside = api.aside(url, body);
    if (aside) return api.send(response, aside, { id: 0, url, body });
    waiting.push({ response, id: requests.push({ url, body }), url, body });
    play();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    play(...more: Step[]) {
      if (steps[0] && 'fail' in steps[0]) steps.shift();
      steps.push(...more);
      play();
    },
    /** Whether every step is played and the agent waits for another. */
    isAwaited: () => steps.length === 0 && waiting.some(({ response }) => !response.destroyed),
    requestCount: () => requests.length,
    lastRequest: () => requests.at(-1),
    /** Every text of the conversation so far, as the latest request gave it. */
    heard() {
      const { messages, input, contents } = JSON.parse(requests.at(-1)?.body ?? '{}');
      return stringsIn(messages ?? input ?? contents).join('\n');
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export function refuse(response: ServerResponse, { status, body, headers }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}

export const secondsUntil = (time: number): number => Math.ceil((time - Date.now()) / 1000);

export function sendEvents(response: ServerResponse, events: (Record<string, unknown> | string)[]): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    if (typeof event === 'string') response.write(`data: ${event}\n\n`);
    else response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

export const tokensFor = (id: number) => (id === 0 ? { input: 0, output: 0 } : TOKENS);

/** The argument of the question tool, which three of the CLIs share. */
export const questionsOf = ({ ask, options }: { ask: string; options: string[] }) => [
  {
    question: ask,
    header: 'Choice',
    options: options.map((label) => ({ label, description: `Use ${label}` })),
  },
];

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
