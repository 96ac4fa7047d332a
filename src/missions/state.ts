import * as z from 'zod';
import { failed } from '../core/problem.ts';
import { utf8Text } from '../files/utf8.ts';
import { readBytes, writeText } from './files.ts';
import { type Folder, pathIn } from './folder.ts';
import { parseJson } from './json.ts';

const MOST_STATE_BYTES = 32 * 1024 * 1024;

const text = z.string().nullish();
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

// Other tools write these files too: only what a rule reads is checked, and the rest is kept.
const verificationSchema = z.looseObject({
  at: text,
  sha: text,
  ok: z.boolean(),
  results: list(
    z.looseObject({
      cmd: z.string(),
      exitCode: z.number().nullish(),
      ok: z.boolean().optional(),
      ms: z.number().nullish(),
      log: text,
    }),
  ),
  /** Whether the tree was clean, on one HEAD, from the first command to the last. */
  clean: z.boolean().optional(),
  interrupted: z.boolean().optional(),
  /** Present until the verification ends: who runs it, and the marker that its commands carry. */
  running: z
    .object({ pid: z.int(), startedAt: z.string(), marker: z.string().startsWith('mission-') })
    .optional(),
});

const stateSchema = z.looseObject({
  status: z.enum(['QUEUED', 'RUNNING', 'VERIFYING', 'BLOCKED', 'DONE', 'FAILED']),
  startedAt: text,
  finishedAt: text,
  startSha: text,
  startBranch: text,
  missionSha256: text,
  currentSha: text,
  checkpoints: list(z.looseObject({ n: z.number().optional(), file: text, at: text, sha: text })),
  commands: list(z.unknown()),
  verifications: list(verificationSchema),
  result: z.looseObject({ status: text, summary: text }).nullish(),
});

export type State = z.infer<typeof stateSchema>;
export type Status = State['status'];
export type Verification = z.infer<typeof verificationSchema>;

export const isOpen = (status: Status | null | undefined): boolean =>
  status === 'RUNNING' || status === 'VERIFYING' || status === 'BLOCKED';

/** `null` while the mission has never been started. */
export function readState(folder: Folder): State | null {
  const path = pathIn(folder, 'state.json');
  const bytes = readBytes(folder.checkout, path, MOST_STATE_BYTES);
  return bytes && parseState(utf8Text(bytes, path), path);
}

export const parseState = (json: string, path: string): State =>
  parseJson(json, stateSchema, { path, line: 1, advice: 'Mend it or restore it; it was left as it is.' });

/** Saves the state with one more line in its record of commands. */
export function writeState(folder: Folder, state: State, type: string, detail = ''): void {
  const path = pathIn(folder, 'state.json');
  const commands = [...state.commands, { at: now(), type, detail }];
  const json = `${JSON.stringify({ ...state, commands }, null, 2)}\n`;
  if (Buffer.byteLength(json) > MOST_STATE_BYTES) {
    throw failed(
      `${path} would grow too large to read again. Remove its oldest "commands" and "verifications".`,
    );
  }
  writeText(folder.checkout, path, json);
}

export const now = (): string => new Date().toISOString();
