import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFailed, onTestFinished, vi } from 'vitest';
import type { BuiltInAgent } from '../../../src/core/words.ts';
import { makeFleet } from '../../support/fleet.ts';
import { makeRepo } from '../../support/repo.ts';
import { type Step, startModel } from '../mock/model.ts';
import { CLI_BIN, CLIS, OUTSIDE_TEMP, offline } from './clis.ts';

/** A CLI can take this long to start on a machine that is busy with others. */
const PATIENT = { timeout: 120_000, interval: 200 };

export const DONE: Step = { run: '"$PANEFLEET" done --summary "It adds up"' };
export const COMMIT: Step = { run: 'git add -A && git commit -m "Add up the cart"' };

/** Each stall that the supervisor has seen, however brief: its kind, then the attempt. */
export const stallsOf = ({ paths }): string[] =>
  [
    ...readFileSync(paths.journal('test'), 'utf8').matchAll(/"attempt":"([^"]+)","stall":\{"kind":"(\w+)/g),
  ].map(([, attempt, kind]) => `${kind} ${attempt}`);

/**
 * A fleet whose builder is a real CLI, with a home of its own and its model on loopback.
 * The unit `cart` is queued. Its repository's path is as awkward as all four CLIs can bear.
 */
export async function realFleet(
  name: BuiltInAgent,
  {
    config = {},
    files = {},
    trusted = true,
    prompt = 'Add up the cart.',
    reviewer = undefined,
    within = OUTSIDE_TEMP,
  } = {},
) {
  vi.stubEnv('TMPDIR', within);
  const repo = makeRepo({ name: "Zoë's #1 shop", files: { 'README.md': 'A shop.\n', ...files } });
  vi.unstubAllEnvs();
  const home = join(dirname(repo.dir), 'home');
  mkdirSync(home);

  const env = { PATH: `${CLI_BIN}:${process.env.PATH}`, SHELL: '/bin/bash' };
  async function modelFor(cli: BuiltInAgent) {
    const model = await startModel(CLIS[cli].api);
    onTestFinished(model.close);
    Object.assign(
      env,
      offline(model.url),
      CLIS[cli].setUp({ home, url: model.url, trusted: trusted ? repo.dir : null }),
    );
    return {
      ...model,
      /** Plays the steps, and waits until the agent has carried them out and wants more. */
      async step(...steps: Step[]) {
        model.play(...steps);
        await expect.poll(model.isAwaited, { ...PATIENT, message: JSON.stringify(steps) }).toBe(true);
      },
    };
  }
  const model = await modelFor(name);
  const reviewerModel = reviewer && (await modelFor(reviewer));

  const fleet = makeFleet({
    repo,
    env,
    config: { builder: name, reviewers: reviewer ? [reviewer] : [], ...config },
  });
  let lastSight = '';
  // Before the fleet is stopped, which happens before a failure is told.
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail')
      lastSight = `${(await fleet.run('peek', 'cart')).stdout}\n${fleet.ledger()}`;
  });
  onTestFailed(() => console.error(lastSight));

  await fleet.init();
  await fleet.ok('add', 'cart', '--file', '-', { input: prompt });
  return {
    ...fleet,
    model,
    reviewerModel,
    /** Dispatches the unit, waits until its agent asks the model what to do, and gives its worktree. */
    async start() {
      await fleet.ok('dispatch', 'cart');
      await model.step();
      return (await fleet.unit('cart')).worktree;
    },
    stalls: () => stallsOf(fleet),
    async shows(activity: string) {
      await expect.poll(async () => (await fleet.pane('cart'))?.activity, PATIENT).toBe(activity);
      return fleet.pane('cart');
    },
    /** Picks the option of a dialog from the dashboard, as a person would. */
    async pick(question: string, option: string) {
      await expect
        .poll(async () => (await fleet.pane('cart'))?.dialog?.question, PATIENT)
        .toContain(question);
      const { options } = (await fleet.pane('cart')).dialog;
      const place = options.findIndex((label) => label.startsWith(option));
      expect(place, `${option} among ${options}`).not.toBe(-1);
      const screen = fleet.openDashboard();
      await screen.shows('cart', /dialog|question/);
      await screen.press('a').shows('cart asks');
      await screen.press(String(place + 1)).hides('cart asks');
      return screen;
    },
  };
}
