import { setTimeout as sleep } from 'node:timers/promises';
import { paneEnvironment, withFence } from '../../agents/environment.ts';
import { launchAgent } from '../../agents/launch.ts';
import { findProgram, resolveAgent } from '../../agents/resolve.ts';
import { unitOf } from '../../core/lookup.ts';
import { failed } from '../../core/problem.ts';
import type { Attempt } from '../../core/state.ts';
import { launchPane } from '../../panes/launch.ts';
import { markerOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { prepareFolder } from '../workers/folder.ts';
import { prepareCheckout } from './checkout.ts';
import { composePrompt } from './prompt.ts';

/** Starts an attempt's pane. If it is called off halfway, the closure that follows finds all of it by its marker. */
export async function launchAttempt(context: Context, attempt: Attempt, signal: AbortSignal): Promise<void> {
  const { paths, settings, store, tmux } = context;
  const { key, role } = attempt;
  const config = settings.config();
  const agent = resolveAgent(attempt.agent, config);
  const inherited = paneEnvironment(settings.env(attempt.unit), config.passEnv, agent);
  const requireProgram = (cwd?: string) => {
    if (findProgram(agent.program, inherited.PATH ?? '/usr/bin:/bin', cwd)) return;
    throw failed(`the agent ${agent.name} runs ${agent.program}, which is not on PATH or cannot be run`);
  };
  // A program inside the checkout can be looked for only once that exists.
  if (!/^[^/].*\//.test(agent.program)) requireProgram();

  const checkout = await prepareCheckout(context, attempt, signal);
  requireProgram(checkout);
  const prompt = await composePrompt(context, attempt, checkout);
  signal.throwIfAborted();

  const folder = prepareFolder(context, attempt, { checkout, prompt });
  const env = {
    ...withFence(inherited, folder.fence),
    PANEFLEET: folder.command,
    PANEFLEET_UNIT: attempt.unit,
    PANEFLEET_ROLE: role,
    PANEFLEET_ATTEMPT: String(attempt.n),
    PANEFLEET_PROMPT_FILE: folder.prompt,
  };
  const resume = unitOf(store.run, attempt.unit).attempts.find(
    (earlier) => earlier.key === attempt.resumes,
  )?.conversation;
  const { root, commonDir } = paths;
  const launch = launchAgent(agent, { role, folder, checkout, root, commonDir, config, prompt, env, resume });
  const marker = markerOf(paths, attempt);
  const pane = await launchPane(tmux, {
    key,
    marker,
    cwd: checkout,
    argv: launch.argv,
    env: { ...env, ...launch.env },
  });
  store.insist({ type: 'launched', attempt: key, pane: { ...pane, marker } });
  // While that cannot be stored the launch stays due, and would be made again over the live pane.
  while (store.run.live.get(key)?.pane === null) await sleep(200, undefined, { signal });
  if (resume && launch.conversation !== resume) {
    store.insist({
      type: 'noted',
      unit: attempt.unit,
      text: 'its conversation was not found, so it begins a new one',
    });
  }
  if (launch.conversation) {
    store.insist({
      type: 'reported',
      attempt: key,
      report: { kind: 'hook', reason: 'launch', conversation: launch.conversation },
    });
  }
}
