import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRun } from './builds.mjs';
import { unitIds } from './fleet.mjs';
import { run } from './processes.mjs';
import { timed } from './timing.mjs';

export const OWN_FILE =
  'echo "$PANEFLEET_UNIT" >"$PANEFLEET_UNIT.txt" && git add -A && git commit -qm "$PANEFLEET_UNIT"';

/** A repair merges the commit that its prompt names last, and keeps the lines of both sides. */
export const ONE_CHANGELOG = `
if grep -qx -- "- $PANEFLEET_UNIT" CHANGELOG.md; then
  git merge -q --no-edit "$(grep -Eo 'git merge [0-9a-f]{40}' "$PANEFLEET_PROMPT_FILE" | tail -n 1 | cut -c11-)" ||
    { grep -Ev '^(<{7}|={7}|>{7})' CHANGELOG.md | awk '!seen[$0]++' >merged && mv merged CHANGELOG.md && git commit -qam Merge; }
else
  echo "- $PANEFLEET_UNIT" >>CHANGELOG.md && git commit -qam "$PANEFLEET_UNIT"
fi`;

const FILES = { '.gitignore': 'node_modules\n', 'deps.lock': 'One state.\n', 'CHANGELOG.md': '# Changes\n' };

/**
 * Runs a backlog to its end, with builders of 4 s, reviewers of 2 s, a check of 3 s, and a setup of 2 s unless
 * `install` gives a real one. Each of these counts its own runs.
 */
export async function runBacklog(build, { units, work = OWN_FILE, limits = {}, install }) {
  const fleet = await startRun(build, {
    more: { ...FILES, ...install?.files },
    configOf(dir) {
      const counted = (name, line) => `echo >>'${join(dir, name)}'; ${line}`;
      const setup = counted('setups', 'sleep 2; mkdir -p node_modules; : >node_modules/installed');
      const declared = { run: setup, inputs: ['deps.lock'], outputs: ['node_modules'] };
      return {
        agents: {
          builder: {
            command: ['sh', '-c', counted('builders', `sleep 4; ${work} && exec "$PANEFLEET" done`)],
          },
          reviewer: { command: ['sh', '-c', 'sleep 2; exec "$PANEFLEET" verdict pass'] },
        },
        builder: 'builder',
        reviewers: ['reviewer'],
        setup: [install?.line ?? (build.declares ? declared : setup)],
        checks: [counted('checks', `sleep 3; test -e ${install?.made ?? 'node_modules/installed'}`)],
        limits,
      };
    },
  });
  for (const unit of unitIds(units, 'u')) await fleet.cli('add', unit, '--prompt', 'Do the work');
  // A run that parks units ends with a status of its own.
  const ms = await timed(() => fleet.cli('run').catch(() => {}));

  const states = JSON.parse(await fleet.cli('status', '--json')).units.map(({ state }) => state);
  const [merged, parked] = ['merged', 'parked'].map(
    (state) => states.filter((each) => each === state).length,
  );
  if (merged + parked !== units || (work === OWN_FILE && parked > 0))
    throw new Error(`The run of ${build.name} ended with units that are ${states.join(', ')}.`);
  const shown =
    work === OWN_FILE
      ? ['ls-tree', '--name-only', 'bench/integration']
      : ['show', 'bench/integration:CHANGELOG.md'];
  const inBase = (await run('git', shown, { cwd: fleet.cwd })).match(/\bu\d{4}\b/g)?.length;
  if (inBase !== merged) throw new Error(`BASE has the work of ${inBase} units, not ${merged}.`);

  const count = (name) =>
    existsSync(join(fleet.dir, name)) ? readFileSync(join(fleet.dir, name)).length : 0;
  return {
    ms,
    merged,
    parked,
    setups: count('setups'),
    checks: count('checks'),
    builders: count('builders'),
  };
}
