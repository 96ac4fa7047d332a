import type * as z from 'zod';
import type { FleetPaths } from '../storage/paths.ts';

/** Clients give up on a call after a minute. */
export const MOST_SECONDS = 50;

export type Call = { fleet: FleetPaths; signal: AbortSignal };

/** What a model is given, as JSON. */
export type Answer = {
  outcome?: 'done' | 'held' | 'under way' | 'failed' | 'refused';
  [key: string]: unknown;
};

export type Tool<Input extends z.ZodObject = z.ZodObject> = {
  name: string;
  description: string;
  input: Input;
  readOnly?: boolean;
  call(asked: z.infer<Input>, call: Call): Promise<Answer>;
};

export const tool = <Input extends z.ZodObject>(defined: Tool<Input>): Tool => defined as unknown as Tool;
