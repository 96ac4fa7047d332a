import type { Context } from '../context.ts';

export const watchGithub = (_context: Context): { stop(): void } => ({ stop() {} });
