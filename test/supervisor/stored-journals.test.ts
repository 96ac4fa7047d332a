import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventSchema } from '../../src/core/events.ts';
import { JOURNAL_VERSION } from '../../src/storage/journal-header.ts';
import { makeRepo, scratch } from '../support/repo.ts';

// Each folder holds a journal and its ledger as the release of that format left them, and what that release
// printed for `status --json` (and, of format 1, `report --json`) from the journal alone. None of it is ever changed.
// Those of format 2 were decided by the core in the world of test/simulation, and stored by the journal's own writer.
// They are opened only by the built binary, so that a change of the format cannot take this test along with it.

const BINARY = join(import.meta.dirname, '../../dist/panefleet.cjs');
const JOURNALS = join(import.meta.dirname, 'journals');

const journalsOf = (format) =>
  readdirSync(join(JOURNALS, `version-${format}`)).map((name) => `version-${format}/${name}`);

const TYPES_OF_VERSION_1 = `
  run-started logged configured cap-set cap-unreadable autopilot-set slept base-set base-passed
  base-checked-out landing-set sync-asked sync-ended incident acknowledged outcome-set unit-added reserved
  unit/task-set unit/dropped unit/moved unit/branch-cut unit/worktree-set unit/head-pinned
  unit/verdicts-voided unit/checked unit/verified unit/round-opened unit/verdict-given unit/round-ended
  unit/findings-set unit/spent unit/granted unit/merged unit/triaged unit/answered unit/checkpointed
  unit/error-set unit/parked unit/unparked
  attempt/launched attempt/ended attempt/stuck attempt/closed attempt/used attempt/conversed attempt/stalled
  attempt/asked attempt/answered attempt/told attempt/nudged
  github/run-set github/unit-set github/post-set`.match(/\S+/g);

describe.each([1, 2].flatMap(journalsOf))('the journal %s', (name) => {
  test('gives the status that it gave', async () => {
    const { printed } = await restore(name);
    expect(await printed('status')).toMatchObject(JSON.parse(stored(name, 'status.json')));
  });

  test('gives its ledger back, and the same units once a supervisor has taken it up', async () => {
    const { ok, run, printed, ledger } = await restore(name);
    const entries = entriesOf(stored(name, 'ledger.md'));
    expect(entries).not.toEqual([]);

    await ok('pause');

    await expect.poll(() => entriesOf(ledger()).slice(0, entries.length)).toEqual(entries);
    const { units, panes } = JSON.parse(stored(name, 'status.json'));
    // This repository has no hosts, so panes on them cannot be closed.
    expect((await run('stop')).exitCode).toBe(panes.some(({ host }) => host) ? 1 : 0);
    expect((await printed('status')).units).toMatchObject(units.map(({ id, title }) => ({ id, title })));
  });
});

test.each(['version-1/local', 'version-2/local-driven'])(
  'the ledger of %s is read, and given no line twice',
  async (name) => {
    const { ok, ledger } = await restore(name, { withLedger: true });
    const entries = entriesOf(stored(name, 'ledger.md'));

    await ok('pause');
    await ok('stop');

    expect(ledger().startsWith(stored(name, 'ledger.md'))).toBe(true);
    const added = entriesOf(ledger()).slice(entries.length);
    expect(added.filter((line) => entries.includes(line))).toEqual([]);
    expect(added.join('\n')).not.toContain('the header cannot be read');
  },
);

describe.each(journalsOf(1))('the journal %s', (name) => {
  test('gives the report that it gave', async () => {
    const { printed } = await restore(name);
    expect(await printed('report')).toMatchObject(timeless(JSON.parse(stored(name, 'report.json'))));
  });

  test('gives that status and report once it is rewritten in format 2, and is kept beside that', async () => {
    const { ok, printed, journal } = await restore(name);
    await ok('pause');
    await ok('stop');
    const old = stored(name, 'journal.jsonl');
    expect(readFileSync(journal.replace('.jsonl', '.v1.jsonl'), 'utf8')).toBe(old);

    // Without what that supervisor went on to do.
    const lines = readFileSync(journal, 'utf8').split('\n', old.split('\n').length - 1);
    expect(lines[0]).toContain('"version":2');
    writeFileSync(journal, `${lines.join('\n')}\n`);

    expect(await printed('status')).toMatchObject(JSON.parse(stored(name, 'status.json')));
    expect(await printed('report')).toMatchObject(timeless(JSON.parse(stored(name, 'report.json'))));
  });
});

test('the journals of format 1 together hold every type of event that it has', () => {
  expect(typesIn(1)).toEqual(new Set(TYPES_OF_VERSION_1));
});

// For a new type, add a folder whose journal holds it.
test("the journals of today's format together hold every type of event that the core has", () => {
  const types = eventSchema.options.map(({ shape }) => shape.type.value);
  expect(typesIn(JOURNAL_VERSION)).toEqual(new Set(['run-started', ...types]));
});

const stored = (name, file) => readFileSync(join(JOURNALS, name, file), 'utf8');

function typesIn(format) {
  const events = journalsOf(format)
    .flatMap(linesOf)
    .flatMap(({ started, events }) => started ?? events);
  return new Set(events.map(({ type }) => type));
}

/** The lines of a journal that follow its header. */
function linesOf(name) {
  const [, ...lines] = stored(name, 'journal.jsonl').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** What follows a ledger's header: its entries, and the headings of their days. */
const entriesOf = (ledger) => ledger.match(/^(\d\d:\d\dZ · |## \d{4}-).*/gm) ?? [];

/** An attempt that was never closed has been running ever since, so its minutes depend on today's date. */
function timeless(report) {
  for (const unit of report.units) {
    if (unit.attempts.every(({ closedAt }) => closedAt !== null)) continue;
    delete unit.minutes;
    delete report.totals.minutes;
  }
  return report;
}

/** A new repository that has the journal where its release kept it, and no commit or remote of that run. */
async function restore(name, { withLedger = false } = {}) {
  const { start } = linesOf(name)[0].started;
  const repo = makeRepo();
  const state = join(repo.dir, '.git/panefleet');
  mkdirSync(join(state, start.id), { recursive: true });
  copyFileSync(join(JOURNALS, name, 'journal.jsonl'), join(state, start.id, 'journal.jsonl'));
  // The builder is named, since the default is an agent CLI on PATH.
  const config = { delivery: start.delivery, builder: 'none', agents: { none: { command: ['false'] } } };
  repo.write({ '.git/panefleet/.current': start.id, 'panefleet.json': JSON.stringify(config) });
  if (withLedger) repo.write({ [start.ledger]: stored(name, 'ledger.md') });

  const env = { PATH: process.env.PATH, HOME: scratch(), USER: 'tester', ...(await githubThatIsDown()) };
  const options = { cwd: repo.dir, env, extendEnv: false };
  const ok = async (...args) => (await execa(process.execPath, [BINARY, ...args], options)).stdout;
  const run = (...args) =>
    execa(process.execPath, [BINARY, ...args], { ...options, reject: false, timeout: 60_000 });
  const { tmuxSocket } = JSON.parse(await ok('status', '--json')).run;
  onTestFinished(async () => {
    if (!existsSync(tmuxSocket)) return;
    await run('stop');
    await execa('tmux', ['-S', tmuxSocket, 'kill-server'], { reject: false });
    rmSync(tmuxSocket, { force: true });
  });

  const ledgerFile = join(repo.dir, start.ledger);
  return {
    ok,
    run,
    journal: join(state, start.id, 'journal.jsonl'),
    ledger: () => (existsSync(ledgerFile) ? readFileSync(ledgerFile, 'utf8') : ''),
    /** With the stored files' placeholders for whatever follows from where the repository is. */
    async printed(command) {
      const json = (await ok(command, '--json'))
        .replaceAll(tmuxSocket, '<socket>')
        .replaceAll(basename(tmuxSocket, '.tmux'), '<fleet>')
        .replaceAll(repo.dir, '<repo>');
      return JSON.parse(json);
    },
  };
}

/** The environment for a GitHub on loopback that answers everything with 503. */
async function githubThatIsDown() {
  const server = createServer((_, response) => response.writeHead(503).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`, GITHUB_TOKEN: 'unused' };
}
