import { createHash } from 'node:crypto';

/** The SHA-256 of a task or a contract, as `sha256sum` prints it. */
export const pin = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex');

/** A task's pin changes with its prompt and with any criterion, even one that only moves. */
export const pinTask = (prompt: string, criteria: string[]): string =>
  pin(JSON.stringify([prompt, criteria]));
