import type { DiffPage } from '../model/page.ts';
import type { Document } from '../model/scroll.ts';
import type { State } from '../model/state.ts';
import { diffDocument } from '../widgets/diff.ts';

export const documentOfDiff = (state: State, page: DiffPage): Document => diffDocument(page, state.comments);
