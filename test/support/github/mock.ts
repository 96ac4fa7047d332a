import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { scratch } from '../repo.ts';
import { answerGraphql } from './graphql.ts';
import { hostRepository } from './hosted.ts';
import { operation } from './openapi.ts';
import { routes } from './routes.ts';

const TABLE = Object.entries(routes).map(([route, handle]) => ({
  pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
  handle,
  ...operation(route),
}));

/**
 * A stateful GitHub on loopback. The test fails if any request or reply breaks GitHub's published OpenAPI
 * description or GraphQL schema. With `enterprise`, it has Enterprise Server's addresses. With
 * `fineGrained`, its token may not call the Checks API.
 */
export async function mockGithub({ viewer = 'me', enterprise = false, fineGrained = false } = {}) {
  const ids = new Map();
  const faults = [];
  let lastId = 5_000_000_000;
  const hub = {
    dir: scratch(),
    viewer,
    token: `${fineGrained ? 'github_pat' : 'ghp'}_mockTokenThatMustNeverBeWrittenDown01`,
    repositories: new Map(),
    logs: new Map(),
    runs: new Map(),
    /** Each as `{ line: 'GET /path?query', body, status }`. */
    requests: [],
    violations: [],
    nextId: () => ++lastId,
    idOf: (key) => ids.get(key) ?? ids.set(key, hub.nextId()).get(key),
    host(name, options) {
      hub.repositories.set(name, hostRepository(hub, name, options));
      return hub.repositories.get(name);
    },
    seen: (pattern) => hub.requests.filter(({ line }) => pattern.test(line)),
    /**
     * Spoils the next `times` requests that match. `before` runs first and `after` once the request has been
     * carried out; with `done`, it is carried out although the reply is spoilt. The reply is `status` (with
     * `message` and `headers`), or is left to `hang`, is `cut` off or is `empty`. Returns a way to end it.
     */
    fault(pattern, fault) {
      const entry = { pattern, times: 1, ...fault };
      faults.push(entry);
      return () => Object.assign(entry, { times: 0 });
    },
  };

  const server = createServer(async (request, response) => {
    try {
      const url = new URL(request.url, origin);
      if (url.pathname.startsWith('/storage/'))
        return response.end(hub.logs.get(Number(url.pathname.slice(9))));
      const prefix = !enterprise ? '' : url.pathname === '/api/graphql' ? '/api' : '/api/v3';
      const path = url.pathname.startsWith(prefix) ? url.pathname.slice(prefix.length) : '/outside-the-api';
      const sent = await text(request).catch(() => null);
      if (sent === null) return response.destroy();
      const entry = { line: `${request.method} ${path}${url.search}`, body: sent ? JSON.parse(sent) : null };
      hub.requests.push(entry);

      const fault = faults.find(({ pattern, times }) => times > 0 && pattern.test(entry.line)) ?? {};
      fault.times--;
      await fault.before?.();
      const skipped = (fault.status || fault.hang) && !fault.done;
      const reply = skipped ? null : answer(hub, request, url, path, entry.body);
      await fault.after?.();
      if (!fault.hang) entry.status = send(request, response, fault, reply);
    } catch (error) {
      hub.violations.push(error.stack);
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
    expect(hub.violations).toEqual([]);
  });
  const api = enterprise ? `${origin}/api/v3` : origin;
  const env = { GITHUB_API_URL: api, [enterprise ? 'GH_ENTERPRISE_TOKEN' : 'GITHUB_TOKEN']: hub.token };
  return Object.assign(hub, { api, env });
}

function answer(hub, { method, headers }, url, path, body) {
  if (headers.authorization?.split(' ')[1] !== hub.token) {
    return { status: 401, body: { message: 'Bad credentials' } };
  }
  if (path === '/graphql' && !url.pathname.includes('/v3/')) {
    const reply = answerGraphql(hub, body);
    hub.violations.push(...reply.violations);
    return { status: 200, body: reply.body };
  }
  const route = TABLE.find(({ pattern }) => pattern.test(`${method} ${path}`));
  if (!route) throw new Error(`The mock has no ${method} ${url.pathname}`);
  const inPath = Object.entries(route.pattern.exec(`${method} ${path}`).groups ?? {});
  const given = Object.fromEntries([
    ...inPath.map(([name, value]) => [name, decodeURIComponent(value)]),
    ...url.searchParams,
  ]);
  hub.violations.push(...route.requestErrors(given, body));

  const repo = hub.repositories.get(`${given.owner}/${given.repo}`.toLowerCase());
  const number = given.issue_number ?? given.pull_number;
  const item = repo?.items.get(number);
  if (item?.head) repo.refresh(item);
  const found = !(given.owner && !repo) && !(number && !item);
  const result = found
    ? route.handle({ hub, repo, item, given, body })
    : { status: 404, body: { message: 'Not Found' } };
  if (result.redirect) return { status: 302, headers: { location: result.redirect } };
  const reply = { status: 200, ...(result.list ? paged(result, given, url) : result) };
  reply.body = route.complete(reply.status, reply.body);
  hub.violations.push(...route.replyErrors(reply.status, reply.body));
  // Who names no version gets the newest, as they will once the old one is retired.
  if (headers['x-github-api-version'] !== '2022-11-28') delete reply.body?.merge_commit_sha;
  return reply;
}

function paged({ list, each = (item) => item, wrap = (items) => items }, { page = 1, per_page = 30 }, url) {
  const size = Math.min(per_page, 100);
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  return {
    body: wrap(list.slice((page - 1) * size, page * size).map(each)),
    headers: page * size < list.length ? { link: `<${next}>; rel="next"` } : {},
  };
}

function send(request, response, fault, reply) {
  const spoilt = {
    status: fault.status,
    headers: fault.headers,
    body: { message: fault.message ?? 'Fault' },
  };
  const { status, body, headers } = fault.status ? spoilt : reply;
  const json = Buffer.from(fault.empty ? '' : (JSON.stringify(body) ?? ''));
  const etag = `W/"${createHash('sha1').update(json).digest('hex')}"`;
  if (status === 200 && !fault.cut && request.headers['if-none-match'] === etag) {
    response.writeHead(304, { etag }).end();
    return 304;
  }
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': json.length,
    etag,
    ...headers,
  });
  if (fault.cut) response.write(json.subarray(0, json.length >> 1), () => response.destroy());
  else response.end(json);
  return status;
}
