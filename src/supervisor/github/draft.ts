import type { Unit } from '../../core/state.ts';
import { isFault } from '../../github/fault.ts';
import { readPull, setDraft } from '../../github/pulls.ts';
import { keepDescriptionTrue } from './description.ts';
import { look } from './look.ts';
import type { Visit } from './visit.ts';

/** Makes the unit's pull request a draft, or ready for review. */
export async function markDraft(visit: Visit, unit: Unit, draft: boolean): Promise<void> {
  const record = unit.github.pull;
  if (!record) return;
  const pull = await readPull(visit.github, record.repository, record.number);
  // Only the head that passed review is called ready.
  if (pull.state !== 'open' || (!draft && pull.head.sha !== record.pushed))
    return void (await look(visit, unit));
  const news = { type: 'github/draft-set', unit: unit.id } as const;
  if (pull.draft === draft) return visit.tell({ ...news, draft });
  if (!draft) await keepDescriptionTrue(visit, unit, record, pull);
  visit.tell({ ...news, draft: null });
  try {
    await setDraft(visit.github, pull, draft);
    visit.tell({ ...news, draft, changed: true });
  } catch (error) {
    if (!isFault(error, 'refused', 'missing')) throw error;
    // Where there are no drafts it stays as it is, and is no more merged unreviewed than before.
    if (draft) return visit.tell({ ...news, draft });
    const why = `#${pull.number} could not be marked ready for review. ${error.message} Mark it on GitHub, then unpark`;
    visit.tell({ type: 'github/refused', unit: unit.id, sha: record.pushed, why });
  }
}
