import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

const CONTRACT = `---
{"id": "halves", "objective": "Write both halves", "verification": ["node scripts/both.js"]}
---

## ACCEPTANCE CRITERIA

- both halves exist
`;
const files = {
  'scripts/both.js': "for (const half of ['first', 'second']) require('node:fs').statSync(half);\n",
};
const DONE = `echo '{"criteria":[{"id":"C1","status":"met","evidence":"seen"}]}' | "$PANEFLEET" done --manifest -`;

test('a mission is built by a worker that is killed halfway and resumed from its checkpoint', async () => {
  const fleet = makeFleet({ files });
  fleet.repo.write({ 'missions/halves/mission.md': CONTRACT });
  fleet.script({
    'halves.builder.1': `commit first; printf '## NEXT EXACT ACTION\\n\\ncommit second\\n' | "$PANEFLEET" checkpoint --file -; echo $$ >"$STAGE/pid"; stay`,
    'halves.builder.2': `$(grep -x 'commit second' "$PANEFLEET_PROMPT_FILE"); ${DONE}`,
  });
  await fleet.ok('add', 'halves', '--mission');
  await fleet.ok('run', '--detach');
  await expect.poll(() => fleet.staged('pid')).toMatch(/\d+\n/);
  await expect
    .poll(() => fleet.unit('halves'))
    .toMatchObject({ title: 'Write both halves', nextAction: 'commit second' });
  process.kill(Number(fleet.staged('pid')), 'SIGKILL');

  expect(await fleet.reaches('halves', 'built')).toMatchObject({
    criteria: [{ text: 'both halves exist', status: 'met' }],
    checkLogs: [{ command: 'node scripts/both.js', ok: true }],
  });
  expect(fleet.staged('halves.builder.2.prompt')).toMatch(/killed by SIGKILL[\s\S]*Write first/);
});

test("a mission's verification is the unit's, whatever becomes of the contract", async () => {
  const fleet = makeFleet({ files: { ...files, 'missions/halves/mission.md': CONTRACT } });
  fleet.script({ builder: `commit first; commit missions/halves/mission.md weakened; ${DONE}` });
  await fleet.ok('add', 'halves', '--mission');
  await fleet.ok('dispatch', 'halves');
  expect((await fleet.reaches('halves', 'rejected')).note).toContain('node scripts/both.js');
});
