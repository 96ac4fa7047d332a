import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import type * as Dashboard from './show-dashboard.ts';

/** The dashboard is a bundle of its own, so that it loads no command, and no command loads it. */
export const loadDashboard = (): typeof Dashboard => loadBundle(join(import.meta.dirname, 'dashboard.cjs'));
