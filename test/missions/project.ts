import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { finishMission } from '../../src/missions/finish.ts';
import { resumeMission } from '../../src/missions/resume.ts';
import { saveCheckpoint } from '../../src/missions/save-checkpoint.ts';
import { startMission } from '../../src/missions/start.ts';
import { verifyMission } from '../../src/missions/verify.ts';
import { makeRepo } from '../support/repo.ts';

export const contract = (id, verification = ['node tests/answer.mjs']) =>
  `---\n${JSON.stringify({ id, objective: 'Answer 42', verification }, null, 2)}\n---\n\n## ACCEPTANCE CRITERIA\n\n- The answer is 42\n`;

/** A repository with the mission `m1`, whose check passes when answer.txt holds 42. */
export function project({ verification = undefined, files = {} } = {}) {
  const repo = makeRepo({
    name: "it's #1 é",
    files: {
      'package.json': '{ "scripts": { "test": "node tests/answer.mjs" } }\n',
      'answer.txt': '0',
      'tests/answer.mjs': `import fs from 'node:fs';\nconst answer = fs.readFileSync('answer.txt', 'utf8');\nconsole.log('the answer is', answer);\nprocess.exitCode = answer === '42' ? 0 : 1;\n`,
      'missions/m1/mission.md': contract('m1', verification),
      ...files,
    },
  });
  const { dir } = repo;
  const read = (path) => readFileSync(join(dir, path), 'utf8');
  const snapshot = () =>
    readdirSync(join(dir, 'missions'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), 'utf8')]);
  return {
    ...repo,
    read,
    state: (id = 'm1') => JSON.parse(read(`missions/${id}/state.json`)),
    start: async (id = 'm1') => startMission(dir, id),
    verify: (options = {}) => verifyMission(dir, undefined, { limitMs: 100_000, ...options }),
    checkpoint: (text, blocked = false) => saveCheckpoint(dir, undefined, { text, blocked }),
    resume: (id = undefined) => resumeMission(dir, id),
    finish: (status = 'DONE', id = undefined) => finishMission(dir, id, { status, summary: '' }),
    /** The step is turned down with this status and message, and missions/ is as it was. */
    refuses: async (step, message, status = 3) => {
      const before = snapshot();
      await expect(step()).rejects.toMatchObject({ status, message: expect.stringMatching(message) });
      expect(snapshot()).toEqual(before);
    },
  };
}
