import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fresh-clone.ts';

export const readPage = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The shell examples of a page of the manual. */
export const examplesOn = (page) => readPage(page).match(/(?<=```sh\n)[^`]*(?=```)/g) ?? [];
