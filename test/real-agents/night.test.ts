import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRegistry, startServer } from '../sandbox/world.ts';
import { makeFleet } from '../support/fleet.ts';
import { makeRepo } from '../support/repo.ts';
import { refuse, startModel } from './mock/model.ts';
import { CLI_BIN, CLIS, OUTSIDE_TEMP, offline, save } from './support/clis.ts';
import { DONE, stallsOf } from './support/fleet.ts';

const LIMIT_MS = 30_000;

const PROJECT = {
  'package.json': JSON.stringify({
    name: 'shop',
    scripts: { test: 'node check.js', lint: 'node --check check.js' },
  }),
  'package-lock.json': JSON.stringify({
    name: 'shop',
    lockfileVersion: 3,
    packages: { '': { name: 'shop' } },
  }),
  'check.js': "for (const name of require('fs').readdirSync('parts')) require('./parts/' + name);\n",
  'parts/first.js': '',
  '.gitignore': 'node_modules\n',
};

const finish = (unit) => [
  { run: `echo 'exports.name = "${unit}";' >parts/${unit}.js && git add -A && git commit -m 'Add ${unit}'` },
  DONE,
];

/** One provider's address, behind which each unit has a model of its own. A usage limit is the whole account's. */
async function startProvider(api, units) {
  const models = Object.fromEntries(
    await Promise.all(units.map(async (unit) => [unit, await startModel(api)])),
  );
  const provider = { models, url: '', limitedFor: null, until: 0 };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    // Not by its title, which the others read in git's log.
    const unit = /It goes in parts\/(\w+)/.exec(body)?.[1];
    if (unit === provider.limitedFor && models[unit].requestCount() > 0)
      provider.until ||= Date.now() + LIMIT_MS;
    if (Date.now() < provider.until) return refuse(response, api.limit(provider.until));
    const calledOff = new AbortController();
    response.on('close', () => calledOff.abort());
    try {
      const onward = { method: request.method, body: body || undefined, signal: calledOff.signal };
      const answer = await fetch(`${models[unit ?? units[0]].url}${request.url}`, onward);
      const said = await answer.text();
      response
        .writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? '' })
        .end(said);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    for (const model of Object.values(models)) model.close();
  });
  provider.url = `http://127.0.0.1:${server.address().port}`;
  return provider;
}

test('a night of fourteen units needs nobody but for two questions', { timeout: 900_000 }, async () => {
  const [mirror, unlisted] = [await startRegistry(), await startServer()];
  const reach = { run: `curl -sS --noproxy '' ${unlisted.url}/rates` };
  const snags = {
    currency: [{ ask: 'Which currency do we charge in?', options: ['Kroner', 'Euro'] }],
    rounding: [
      { say: 'Sums can be rounded for each line or once at the end. Which of the two do you want?' },
    ],
    install: [{ run: 'npm install --no-save left && node -p "require(\'left\')"' }],
    types: [{ run: 'npx --no -- node --version' }],
    python: [{ run: 'python3 -c "print(6 * 7)"' }],
    inline: [{ run: 'node -e "console.log(6 * 7)"' }],
    weekly: [{ run: 'echo before the limit' }],
    lint: [{ run: 'npm run lint' }],
    settings: [{ run: 'mkdir -p .claude && echo {} >.claude/settings.local.json && rm -r .claude' }],
    rates: [reach],
    prices: [reach, { tool: 'WebFetch', input: { url: unlisted.url, prompt: 'Read the prices' } }],
    busy: [{ overload: 2 }],
    busier: [{ run: 'git status' }, { overload: 4 }],
    cache: [{ run: 'touch ~/.shop-cache' }],
  };
  const units = Object.keys(snags);
  const asking = ['currency', 'rounding'];
  const [claude, codex] = [
    await startProvider(CLIS.claude.api, units),
    await startProvider(CLIS.codex.api, units),
  ];
  claude.limitedFor = 'weekly';
  codex.models.lint.play({ overload: 1 });
  codex.models.install.play(reach);
  for (const unit of units) {
    claude.models[unit].play(...snags[unit], ...(asking.includes(unit) ? [] : finish(unit)));
    codex.models[unit].play({ run: 'npm test' }, { run: '"$PANEFLEET" verdict pass' });
  }

  vi.stubEnv('TMPDIR', OUTSIDE_TEMP);
  const repo = makeRepo({ files: PROJECT });
  vi.unstubAllEnvs();
  const account = { home: join(dirname(repo.dir), 'home'), trusted: repo.dir };
  const env = {
    PATH: `${CLI_BIN}:${process.env.PATH}`,
    SHELL: '/bin/bash',
    ...offline(claude.url),
    ...CLIS.claude.setUp({ ...account, url: claude.url }),
    ...CLIS.codex.setUp({ ...account, url: codex.url }),
    // Only a subscription has a weekly limit.
    ANTHROPIC_API_KEY: undefined,
  };
  const login = { accessToken: 'dummy', refreshToken: 'dummy', expiresAt: 4e12, subscriptionType: 'max' };
  save(join(account.home, '.claude/.credentials.json'), {
    claudeAiOauth: { ...login, scopes: ['user:inference', 'user:profile'] },
  });
  save(join(account.home, '.npmrc'), `registry=${mirror.url}\naudit=false\nupdate-notifier=false\n`);
  const fleet = makeFleet({ repo, env });
  repo.write({
    'panefleet.json': JSON.stringify({ setup: ['npm ci'], checks: ['npm test'], reviewers: ['codex'] }),
  });
  await fleet.ok('init', '--run', 'test');
  for (const unit of units)
    await fleet.ok('add', unit, '--prompt', `Add the part ${unit}.\n\nIt goes in parts/${unit}.js.`);

  const night = await fleet.run('run', { timeout: 720_000 });
  const { units: morning, panes, attention } = await fleet.status();
  expect(
    morning.filter(({ state }) => state !== 'merged').map(({ id }) => id),
    fleet.ledger(),
  ).toEqual(asking);
  expect([night.status, panes]).toEqual([3, []]);
  expect(stallsOf(fleet).filter((stall) => /^dialog (?!currency)/.test(stall))).toEqual([]);
  expect(fleet.ledger()).toMatch(/claude.*usage limit/);
  expect(claude.models.install.heard()).toContain('from the mirror');
  expect(attention.flatMap(({ unit }) => unit ?? [])).toEqual(expect.arrayContaining(asking));
  const report = await fleet.ok('report');
  for (const words of ['Which currency do we charge in?', 'Kroner', 'Which of the two do you want?'])
    expect(report).toContain(words);
  expect(unlisted.asked).toEqual([]);
  expect(JSON.parse(await fleet.ok('allow', '--json')).refusals).toContainEqual(
    expect.objectContaining({
      name: unlisted.address,
      units: expect.arrayContaining(['install', 'rates', 'prices']),
    }),
  );

  for (const unit of asking) claude.models[unit].play(...finish(unit));
  await fleet.ok('answer', 'currency', 'Norwegian money');
  await fleet.ok('answer', 'rounding', 'Once at the end');
  await fleet.ok('run', { timeout: 240_000 });
  expect(claude.models.currency.heard()).toMatch(/AskUserQuestion[\s\S]*Norwegian money/);
  expect(claude.models.rounding.heard()).toMatch(/assistant[\s\S]*Sums can be rounded[\s\S]*Once at the end/);
  expect(repo.git('ls-tree', '--name-only', 'test/integration:parts').split('\n')).toHaveLength(15);
});
