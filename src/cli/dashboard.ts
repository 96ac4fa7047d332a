import { join } from 'node:path';

import type * as Dashboard from '../dashboard/main.tsx';
import { loadBundle } from '../files/bundles/load.ts';

/** The dashboard is a bundle of its own, so that no other command pays for React. */
export const loadDashboard = (): typeof Dashboard => loadBundle(join(import.meta.dirname, 'dashboard.cjs'));
