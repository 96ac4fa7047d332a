import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { workplace } from './attempt.ts';

const EARLIER = '2020-01-01T00:00:00.000Z';
const now = () => new Date().toISOString();

function append(file, ...records) {
  mkdirSync(dirname(file), { recursive: true });
  for (const record of records) {
    appendFileSync(file, typeof record === 'string' ? record : `${JSON.stringify(record)}\n`);
  }
}

test.each(BUILT_IN_AGENTS)('what %s has not recorded is unknown, not 0', (name) => {
  expect(workplace(name).launch().meter()()).toMatchObject({ tokens: null, usd: null });
});

describe('claude', () => {
  const reply = (id, timestamp = now(), model = 'unlisted') => ({
    type: 'assistant',
    timestamp,
    message: {
      id,
      model,
      content: 'é',
      usage: { input_tokens: 10, cache_read_input_tokens: 100, output_tokens: 1 },
    },
  });
  const cost = (totalCostUSD) => ({ type: 'cost-state', totalCostUSD });

  test('counts each reply once, with subagents, however the lines are cut or spoilt', () => {
    const { home, launch } = workplace('claude');
    const { conversation, meter } = launch();
    const record = join(home.dir, '.claude/projects/unit', conversation);
    const read = meter();
    const line = `${JSON.stringify(reply('b'))}\n`;

    append(`${record}.jsonl`, reply('a'), reply('a'), '{"type":"assistant", spoilt\n', line.slice(0, 90));
    append(join(home.dir, '.claude/projects/unit/another.jsonl'), reply('theirs'));
    expect(read()).toEqual({ tokens: 111, usd: null, unpriced: 111, conversation });
    append(`${record}.jsonl`, line.slice(90));
    append(`${record}/subagents/agent-1.jsonl`, reply('c'));
    expect(read().tokens).toBe(333);
    expect(meter()().tokens).toBe(333);
  });

  test('counts only what is new in a resumed conversation, live and after it exits', () => {
    const { home, launch } = workplace('claude');
    const transcript = join(home.dir, '.claude/projects/unit/old.jsonl');
    append(transcript, reply('a', EARLIER), cost(5));
    const { folder, meter } = launch({ resume: 'old' });
    const read = meter();
    const status = { session_id: 'old', transcript_path: transcript, cost: { total_cost_usd: 5.25 } };

    expect(read()).toEqual({ tokens: null, usd: null, conversation: 'old' });
    append(transcript, reply('b'));
    writeFileSync(join(folder.agent, 'status.json'), JSON.stringify(status));
    expect(read()).toMatchObject({ tokens: 111, usd: 0.25 });
    append(transcript, cost(5.5));
    expect(read().usd).toBe(0.5);
    expect(meter()().usd).toBe(0.5);
  });

  test("takes the user's price before its own total, and a login's dollars for notional", () => {
    const { home, launch } = workplace('claude', {
      prices: { local: { input: 1000, output: 0, cacheRead: 100 } },
    });
    const { conversation, meter } = launch();
    const transcript = join(home.dir, '.claude/projects/unit', `${conversation}.jsonl`);
    const route = (credential) => ({ type: 'api-request-route', credential });
    append(
      transcript,
      route('key'),
      reply('a', now(), 'local'),
      route('login'),
      reply('b', now(), 'local'),
      cost(9),
    );
    expect(meter()()).toEqual({ tokens: 222, usd: 0.04, notional: 0.02, conversation });
  });
});

describe('codex', () => {
  const total = (total_tokens, timestamp = now()) => ({
    timestamp,
    payload: {
      type: 'token_count',
      info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens: 100 } },
    },
  });

  function rollout(home, { serial, root, source = 'cli', at = new Date() }) {
    const time = at.getTime().toString(16).padStart(12, '0');
    const id = `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-00000000000${serial}`;
    const day = at.toISOString().slice(0, 10).replaceAll('-', '/');
    const file = join(home.dir, '.codex/sessions', day, `rollout-time-${id}.jsonl`);
    append(file, { type: 'session_meta', payload: { id, source, runtime_workspace_roots: [root] } });
    return { id, file };
  }

  test("finds its own rollout and its subagent's, and never another worker's", () => {
    const { home, launch } = workplace('codex');
    const [mine, theirs] = [launch(), launch()];
    const read = mine.meter();
    append(rollout(home, { serial: 1, root: theirs.folder.dir }).file, total(9000));
    expect(read()).toEqual({ tokens: null, usd: null, conversation: null });

    const own = rollout(home, { serial: 2, root: mine.folder.dir });
    append(own.file, total(100), total(200), total(200));
    append(rollout(home, { serial: 3, root: mine.folder.dir, source: { subagent: {} } }).file, total(100));
    expect(read()).toEqual({ tokens: 300, usd: null, unpriced: 300, conversation: own.id });
  });

  test.each([
    [{ auth_mode: 'apikey' }, 'gpt-5.1', { usd: 0.0135 }],
    [{ auth_mode: 'apikey' }, 'openai/gpt-5.1', { usd: 0.0135 }],
    [{ auth_mode: 'apikey' }, 'gpt-6.3-astra', { usd: 0.078 }],
    [{ auth_mode: 'apikey' }, 'gpt-99.3-astra', { usd: null, unpriced: 11_000 }],
    [{ auth_mode: 'apikey' }, 'unlisted', { usd: null, unpriced: 11_000 }],
    [{ auth_mode: 'chatgpt' }, 'gpt-5.1', { usd: 0.0135, notional: 0.0135 }],
    [{ auth_mode: 'chatgpt' }, 'unlisted', { usd: null }],
  ])('with the login %j, a reply of %s comes to %j', (login, model, money) => {
    const { home, launch } = workplace('codex');
    append(join(home.dir, '.codex/auth.json'), login);
    const { folder, meter } = launch();
    const { id, file } = rollout(home, { serial: 1, root: folder.dir });
    // At $1.25, $0.125 from the cache, and $10 for output.
    const usage = { input_tokens: 10_000, cached_input_tokens: 8000, output_tokens: 1000 };
    append(
      file,
      { timestamp: now(), type: 'token_usage_record', payload: { response_id: 'a', model, usage } },
      total(11_000),
    );
    expect(meter()()).toEqual({ tokens: 11_000, conversation: id, ...money });
  });

  test('counts only what is new in a resumed conversation', () => {
    const { home, launch } = workplace('codex');
    const { id, file } = rollout(home, { serial: 1, root: '/earlier', at: new Date(EARLIER) });
    append(file, total(5000, EARLIER));
    const read = launch({ resume: id }).meter();
    append(file, total(5100));
    expect(read()).toEqual({ tokens: 100, usd: null, unpriced: 100, conversation: id });
  });
});

describe('gemini', () => {
  const message = (id, timestamp = now()) => ({ id, timestamp, tokens: { input: 100 } });

  function chat(home, checkout, sessionId, startTime = now()) {
    const project = join(home.dir, '.gemini/tmp', basename(checkout));
    const file = join(project, `chats/session-time-${sessionId.slice(0, 8)}.jsonl`);
    append(file, { sessionId, startTime, kind: 'main' });
    writeFileSync(join(project, '.project_root'), checkout);
    return file;
  }

  test("counts each message of its own conversation once, and never an earlier or another worker's", () => {
    const { home, checkout, launch } = workplace('gemini');
    append(chat(home, checkout, 'earlier0-1111', EARLIER), message('old', EARLIER));
    const read = launch().meter();
    append(chat(home, '/another', 'another0-1111'), message('theirs'));
    expect(read()).toEqual({ tokens: null, usd: null, conversation: null });

    append(chat(home, checkout, 'its0own0-1111'), message('a'), message('a'), message('b'));
    expect(read()).toEqual({ tokens: 200, usd: null, unpriced: 200, conversation: 'its0own0-1111' });
  });

  test('counts only what is new in a resumed conversation', () => {
    const { home, checkout, launch } = workplace('gemini');
    const file = chat(home, checkout, 'earlier0-1111', EARLIER);
    append(file, message('old', EARLIER));
    const read = launch({ resume: 'earlier0-1111' }).meter();
    append(file, message('new'));
    expect(read()).toEqual({ tokens: 100, usd: null, unpriced: 100, conversation: 'earlier0-1111' });
  });
});
