import * as z from 'zod';

/** The decisions that are a person's, until `mcp.allow` lists them. */
export const POWERS = [
  ...(['approve', 'grant', 'trust', 'allow', 'promote', 'post'] as const),
  ...(['accept', 'ack', 'wip', 'dev', 'give-up'] as const),
] as const;
export type Power = (typeof POWERS)[number];

export const mcpSchema = z.strictObject({
  allow: z
    .array(z.enum(POWERS))
    .default([])
    .describe("A person's decisions that a coordinating agent may make too."),
});

type WithPowers = { mcp: { allow: Power[] } };

/** A coordinator can save a file at any time, so only `trust` adds to its powers. */
export const addsPowers = (before: WithPowers, saved: WithPowers): boolean =>
  saved.mcp.allow.some((power) => !before.mcp.allow.includes(power));
