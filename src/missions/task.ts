import { refused } from '../core/problem.ts';
import { allowedForm } from './allowlist.ts';
import { contractToPin, criteriaOf } from './contract.ts';
import { findFolder, pathIn } from './folder.ts';
import { readState } from './state.ts';

type MissionTask = { prompt: string; objective: string; criteria: string[]; verification: string[] };

/** A mission as a unit's task. The work may add what its commands name, so that is looked for only where they run. */
export function missionTask(checkout: string, id: string): MissionTask {
  const folder = findFolder(checkout, id);
  if (readState(folder)?.status === 'DONE')
    throw refused(`${folder.id} is already DONE. For more work: panefleet mission new ID`);
  const contract = contractToPin(folder);
  const { text, objective, verification } = contract;
  if (verification.length === 0) {
    throw refused(
      `${pathIn(folder, 'mission.md')} has no verification command, so nothing can show it done. Add one.`,
    );
  }
  for (const command of verification) allowedForm(command);
  return { prompt: text, objective, criteria: criteriaOf(contract), verification };
}
