import { expect, test } from 'vitest';
import { BINARY } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

/** As a terminal sends it once tmux has asked for modified keys. */
const SHIFT_ENTER = '\x1b[27;2;13~';

test.each(['claude', 'codex'] as const)(
  'attach reopens a finished %s, where Shift+Enter breaks a line and Ctrl-z strands nothing',
  async (name) => {
    const fleet = await realFleet(name);
    const { model } = fleet;
    const attach = () =>
      openTerminal({
        argv: [process.execPath, BINARY, 'attach', 'cart'],
        cwd: fleet.repo.dir,
        env: fleet.env,
        columns: 120,
        rows: 40,
      });
    const worktree = await fleet.start();
    await model.step({ write: `${worktree}/cart.js`, content: 'from the first visit\n' }, COMMIT);
    model.play(DONE);
    await fleet.reaches('cart', 'built');

    const first = attach();
    await first.shows('Ctrl-q returns');
    await fleet.shows('idle');
    await first.type('alpha').shows('alpha');
    await first
      .type(SHIFT_ENTER)
      .type('omega')
      .shows(/^\s+omega/);
    // Codex takes keys that come this fast for a paste, and an Enter right after them for a part of it.
    await expect
      .poll(() => model.isAwaited() || !first.press('Enter'), { interval: 1000, timeout: 120_000 })
      .toBe(true);
    expect(model.heard()).toMatch(/alpha(\\n|\n)omega/);
    expect(model.heard()).toContain('from the first visit');
    first.press('Ctrl-z');
    expect(await first.exited).toMatchObject({ exitCode: 0 });

    const second = attach();
    await second.shows('omega');
    model.play({ say: 'Still here.' });
    await second.shows('Still here.');
    expect((await fleet.unit('cart')).attempts).toHaveLength(2);
  },
);
