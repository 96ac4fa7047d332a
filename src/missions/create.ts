import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, refused } from '../core/problem.ts';
import { requireId } from '../core/rules/ids.ts';
import { utf8Text } from '../files/utf8.ts';
import { MOST_CONTRACT_BYTES } from './contract.ts';
import { readBytes } from './files.ts';
import { pathIn } from './folder.ts';
import { TEMPLATE, TEMPLATE_PATH } from './template.ts';

const ID_FIELD = /("id"\s*:\s*)"(?:[^"\\\n]|\\.)*"/;

/** Starts a mission file from the checkout's template, or from ours if it has none. */
export function createMission(checkout: string, id: string): { id: string; status: 'QUEUED'; file: string } {
  // In a fleet the mission becomes the unit of the same id.
  requireId('unit', id);
  const file = pathIn({ checkout, id }, 'mission.md');
  const taken = [file, pathIn({ checkout, id }, 'state.json')].find((path) =>
    existsSync(join(checkout, path)),
  );
  if (taken) throw refused(`${taken} already exists. Choose another id.`);

  const own = readBytes(checkout, TEMPLATE_PATH, MOST_CONTRACT_BYTES);
  const template = own ? utf8Text(own, TEMPLATE_PATH) : TEMPLATE;
  if (!ID_FIELD.test(template)) {
    throw badInput(
      `${TEMPLATE_PATH} has no "id" in its front matter. Add one, or remove the file to use the built-in template.`,
    );
  }
  mkdirSync(join(checkout, 'missions', id), { recursive: true });
  writeFileSync(join(checkout, file), template.replace(ID_FIELD, `$1"${id}"`), { flag: 'wx' });
  return { id, status: 'QUEUED', file };
}
