import type { Command } from './commands.ts';

const LOOKS_AT_GIT: Command['type'][] = [
  'approve',
  'land',
  'reply',
  'reopen',
  'reject',
  'review',
  'merge',
  'sync',
  'promote',
  'ack',
  'resume',
];

/** Whether a moved branch has to be noticed before the command is decided. */
export const looksAtGit = ({ type }: Pick<Command, 'type'>): boolean => LOOKS_AT_GIT.includes(type);
