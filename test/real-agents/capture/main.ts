// Drives the real CLIs into each state and saves their screens for test/agents/screens.test.ts.
// A file is named for the state that the script brought about, never for what the rules read in it.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { BUILT_IN_AGENTS, type BuiltInAgent } from '../../../src/core/words.ts';
import { save } from '../support/clis.ts';
import { openPane, type Pane } from './pane.ts';

const SIZES = [
  [30, 8],
  [60, 20],
  [120, 40],
];

const LOOKS_LIKE_A_DIALOG = `The installer prints:

Do you want to proceed?
❯ 1. Yes
  2. No

Then "API Error: 429 rate limit" and "esc to interrupt". That is all mended.`;

const chosen = process.argv.slice(2);
for (const name of BUILT_IN_AGENTS.filter((name) => chosen.length === 0 || chosen.includes(name))) {
  await using(openPane(name, { colours: { COLORTERM: 'truecolor' } }), (pane) => conversation(name, pane));
  if (name !== 'opencode') await using(openPane(name, { trusted: false }), trust);
  await using(openPane(name, { subscribed: name === 'claude' }), usageLimit);
  await using(openPane(name, { colours: { NO_COLOR: '1' } }), async (pane) => {
    await pane.until(pane.model.isAwaited);
    await keep(pane, 'working.no-colour');
    pane.model.play({ say: 'It adds up.' });
    await keep(pane, 'idle.no-colour');
  });
}

async function conversation(name: BuiltInAgent, pane: Pane): Promise<void> {
  const { model, until, press } = pane;
  await until(model.isAwaited);
  await keep(pane, 'working.thinking');

  model.play({ run: 'sleep 12' });
  await keep(pane, 'working.command');
  await until(model.isAwaited);

  model.play({ run: 'node -p 42', outsideSandbox: true });
  await until(/Do you want|Would you like|Allow once|Allow this/);
  await keep(pane, 'needs-input.permission');
  await press('Enter');
  await until(model.isAwaited);

  if (name !== 'pi') {
    model.play({ ask: 'Which currency?', options: ['Euro', 'Yen'] });
    await until(/Which currency/);
    await keep(pane, 'needs-input.question');
    if (name !== 'codex') await press('Enter');
    await until(model.isAwaited);
  }

  model.play({ say: LOOKS_LIKE_A_DIALOG });
  await keep(pane, 'idle.misleading-answer');
  await press('Now round the');
  await keep(pane, 'idle.half-typed');

  model.play({ fail: 401, message: 'Invalid API key' });
  await press('Enter');
  await until(/^ *(?:[∷■✕┃✗]|Error:) .*(?:Invalid API|Authentication)/m);
  await keep(pane, 'errored.key');

  model.play({ say: 'It is rounded.' });
  await press('Try again', 'Enter');
  await keep(pane, 'idle.after-error');

  await press('Explain it', 'Enter');
  await until(model.isAwaited);
  await press('Escape', ...(name === 'opencode' || name === 'copilot' ? ['Escape'] : []), 'C-u');
  await keep(pane, 'idle.interrupted');

  // Copilot CLI shows nothing of its retries, and makes none when it is told to wait long.
  const far = Date.now() + 86_400_000;
  model.play(name === 'copilot' ? { limit: far } : { fail: 429, message: 'Rate limit reached for requests' });
  await press('Add the tax', 'Enter');
  await until(/Request rejected|^■ exceeded|Cooling down|retrying.*attempt #|✗ 429|Retrying \(/m);
  await keep(pane, 'throttled.rate-limit');
}

async function usageLimit(pane: Pane): Promise<void> {
  pane.model.play({ limit: Date.now() + 3 * 86_400_000 });
  await pane.until(/(?:usage|weekly) limit/i);
  await keep(pane, 'throttled.usage-limit');
}

async function trust(pane: Pane): Promise<void> {
  await pane.until(/Trust this|Trust project|Do you trust/);
  await keep(pane, 'needs-input.trust');
}

async function keep(pane: Pane, label: string): Promise<void> {
  await setTimeout(1500);
  for (const [columns, rows] of SIZES) {
    pane.tmux('resize-window', '-x', String(columns), '-y', String(rows));
    await setTimeout(1500);
    const { title, text } = pane.screen();
    const file = `../../agents/screens/${pane.agent.name}/${label}.${columns}x${rows}.txt`;
    save(join(import.meta.dirname, file), `${title}\n${text.trimEnd()}\n`);
  }
}

async function using(opening: Promise<Pane>, steps: (pane: Pane) => Promise<void>): Promise<void> {
  const pane = await opening;
  await steps(pane).finally(pane.close);
}
