import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { serially } from '../core/serially.ts';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { claim, claimBlock, unclaim } from './ports.ts';

type Places = { state: string; sockets: string; checkouts(run: string): string };

/** Setup has begun, at that commit and for that run, and no teardown has followed. */
export type Owed = { run: string; sha: string };

/** As stored, in a file named by its number. `checkout` is relative, so that the repository can move. */
type Stored = { checkout: string; unit: string; port: number; owed?: Owed };

/** What a checkout has for itself outside its folder, from its making until its removal. */
export type Slot = Stored & { number: number };

/** The variables of a checkout's slot, which it gets at the first call. Any process may ask, with or without a supervisor. */
export async function slotEnv(paths: Places, checkout: string, unit: string | null): Promise<Env> {
  const slot = await serially(`slot of ${checkout}`, () => takeSlot(paths, checkout, unit ?? ''));
  return {
    PORT: String(slot.port),
    PANEFLEET_PORT: String(slot.port),
    PANEFLEET_SLOT: String(slot.number),
    PANEFLEET_UNIT: slot.unit,
  };
}

export const slotsOf = (paths: Places): Slot[] =>
  pathsIn(folderOf(paths)).flatMap((file) => slotAt(paths, Number(basename(file))) ?? []);

/** By checkout, the number that its slot had. Only a hint: the file says whose it is now. */
const numbers = new Map<string, number>();

export function slotOf(paths: Places, checkout: string): Slot | undefined {
  const hinted = slotAt(paths, numbers.get(checkout));
  return hinted?.checkout === checkout ? hinted : slotsOf(paths).find((slot) => slot.checkout === checkout);
}

function slotAt(paths: Places, number: number | undefined): Slot | undefined {
  const stored = number && read(fileOf(paths, { number }));
  return stored ? { ...stored, number, checkout: join(paths.checkouts(''), stored.checkout) } : undefined;
}

export function noteOwed(paths: Places, checkout: string, owed: Owed | undefined): void {
  const slot = slotOf(paths, checkout);
  if (slot) replaceFile(fileOf(paths, slot), textFor(paths, { ...slot, owed }), PRIVATE);
}

export function freeSlot(paths: Places, checkout: string): void {
  const slot = slotOf(paths, checkout);
  if (!slot) return;
  unclaim(claimsOf(paths), fileOf(paths, slot), slot.port);
  rmSync(fileOf(paths, slot), { force: true });
  numbers.delete(checkout);
}

async function takeSlot(paths: Places, checkout: string, unit: string): Promise<Slot> {
  const slot = slotOf(paths, checkout) ?? lowestFree(paths, { checkout, unit, port: 0 });
  numbers.set(checkout, slot.number);
  const [claims, file] = [claimsOf(paths), fileOf(paths, slot)];
  if (slot.port && claim(claims, file, slot.port)) return slot;
  const record = (port: number) => replaceFile(file, textFor(paths, { ...slot, port }), PRIVATE);
  return { ...slot, port: await claimBlock(claims, file, record) };
}

/** From 1, since a Redis has its user's own data in 0. */
function lowestFree(paths: Places, stored: Stored): Slot {
  mkdirSync(folderOf(paths), { recursive: true, mode: PRIVATE.folderMode });
  const taken = new Set(pathsIn(folderOf(paths)).map((file) => Number(basename(file))));
  for (let number = 1; ; number++) {
    if (taken.has(number)) continue;
    try {
      writeFileSync(fileOf(paths, { number }), textFor(paths, stored), { flag: 'wx', mode: PRIVATE.mode });
      return { ...stored, number };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

const folderOf = ({ state }: Places): string => join(state, '.slots');

const fileOf = (paths: Places, { number }: { number: number }): string => join(folderOf(paths), `${number}`);

const textFor = (paths: Places, { checkout, unit, port, owed }: Stored): string =>
  JSON.stringify({ checkout: relative(paths.checkouts(''), checkout), unit, port, owed });

export const claimsOf = ({ sockets }: Places) => ({
  folder: join(sockets, 'ports'),
  holds: (owner: string, port: number) => read(owner)?.port === port,
});

/** A power cut may leave one empty. */
function read(file: string): Stored | undefined {
  try {
    return JSON.parse(textOf(file));
  } catch {
    return undefined;
  }
}
