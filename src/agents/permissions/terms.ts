import { join } from 'node:path';
import type { Policy } from '../../core/sandbox/policy.ts';
import { textOf } from '../../files/if-there.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { writeSettings } from '../settings.ts';

/** What a CLI asks permission for. `tool` is its own name for the tool. A screen may show a line cut, and no paths. */
export type Wish = { tool: string } & (
  | { kind: 'command'; line: string; isCut?: boolean }
  | { kind: 'file'; use: 'read' | 'search' | 'write'; paths: string[] }
  | { kind: 'web'; url: string }
  | { kind: 'tool' }
);

/** The commands that an agent runs without asking: by how they begin, and word for word. */
export type Grants = { prefixes: string[]; exact: string[] };

/** How one launch of a CLI asks for permission. */
export type Asking = {
  /**
   * In a sandbox, the wishes that its policy alone decides. Leave out a kind if a yes would lead out of the
   * sandbox, or if the user has rules of their own that ask about it.
   */
  byPolicy?: Wish['kind'][];
  /** The patterns of the user's rules that ask about some commands only. The policy does not decide those. */
  askedCommands?: string[];
  /** For a CLI whose own rules cannot hold the grants: it asks about everything, and these decide. */
  grants?: Grants;
  /** The user wants no dialog even while they are there. */
  never?: boolean;
  /** The user's settings keep our hooks from running. */
  hooksOff?: boolean;
};

/** What an attempt may do. It is saved at launch, for its hooks and for whoever watches its screen. */
export type Terms = Asking & { sandbox: Policy | null; allow: string[]; home: string; checkout: string };

const TERMS = 'terms.json';

export const saveTerms = (folder: AttemptFolder, terms: Terms): void =>
  void writeSettings(folder, TERMS, JSON.stringify(terms));

export const readTerms = (folder: AttemptFolder): Terms | null =>
  JSON.parse(textOf(join(folder.agent, TERMS)) || 'null');
