import * as z from 'zod';
import { type Lines, lineKeys } from './check-lines.ts';
import { mcpSchema } from './coordinator/powers.ts';
import { MODE_NAMES } from './delivery/modes.ts';
import { hostsSchema } from './hosts/settings.ts';
import { sandboxSchema } from './sandbox/settings.ts';
import { screenRuleSchema } from './screen-rule.ts';
import { BUILT_IN_AGENTS } from './words.ts';

const words = z.array(z.string().min(1));
const count = (usual: number, meaning: string) =>
  z.int().positive().nullable().default(usual).describe(meaning);
const amount = (usual: number, meaning: string) =>
  z.number().positive().nullable().default(usual).describe(meaning);

const agentSchema = z
  .strictObject({
    use: z.enum(BUILT_IN_AGENTS).optional().describe('The built-in agent that this one is a variant of.'),
    args: z.array(z.string()).default([]).describe('More arguments for it.'),
    command: z
      .array(z.string())
      .min(1)
      .optional()
      .describe('Any program, as an argument list run with no shell. {promptFile} is replaced.'),
    model: z
      .string()
      .min(1)
      .optional()
      .describe("The model that a built-in agent uses, in its CLI's own words."),
    env: z
      .record(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable'), z.string())
      .optional()
      .describe('Variables for its panes, such as the folder of another login.'),
    fallback: z.string().min(1).optional().describe('The agent that takes its work during a usage limit.'),
    rules: z.array(screenRuleSchema).default([]).describe('Screen rules, tried before any built-in ones.'),
    sandbox: sandboxSchema.optional().describe("Its own sandbox. Lists add to the run's."),
  })
  .refine((agent) => !(agent.use && agent.command), 'takes "use" or "command", not both');

const limitsSchema = z.strictObject({
  rounds: count(3, 'Failed review rounds before a unit parks.'),
  attempts: count(3, 'Dead workers, or failed verifications and merges, before a unit parks.'),
  parallelChecks: count(1, 'Verifications and merges that run at once.'),
  quietMinutes: amount(10, 'A pane this long without output is pointed out. Nothing is closed.'),
  attemptMinutes: amount(120, 'Working time of one attempt.'),
  questionMinutes: amount(30, 'How long a question or dialog waits before the unit parks.'),
  checkMinutes: amount(20, 'One run of setup and checks.'),
  unreachableMinutes: amount(10, 'A host this long out of reach calls for a person. Nothing is given up.'),
  ciMinutes: amount(30, 'The wait for CI on one head.'),
  attemptUsd: amount(20, 'Dollars for one attempt.'),
  runUsd: amount(100, 'Dollars for the whole run.'),
  attemptTokens: count(50_000_000, 'Tokens of models with no known price, for one attempt.'),
  runTokens: count(250_000_000, 'Tokens of models with no known price, for the whole run.'),
});

const rate = z.number().nonnegative();
const priceSchema = z.strictObject({
  input: rate.describe('Dollars for a million tokens of input.'),
  output: rate.describe('Dollars for a million tokens of output.'),
  cacheRead: rate.optional().describe('For a million read from the cache. Defaults to input.'),
  cacheWrite: rate.optional().describe('For a million written to the cache. Defaults to input.'),
});

const githubSchema = z.strictObject({
  remote: z
    .string()
    .min(1)
    .default('origin')
    .describe('The remote of the repository that pull requests go to.'),
  fork: z
    .string()
    .min(1)
    .optional()
    .describe('Under contribute, the remote of your fork. Found if left out.'),
  mergeMethod: z
    .enum(['merge', 'squash', 'rebase'])
    .optional()
    .describe('Defaults to the first of these that the repository allows.'),
  postWithoutAsking: z
    .boolean()
    .default(false)
    .describe("Post in someone else's repository without waiting for your yes."),
  pollSeconds: z.number().positive().default(30).describe('How often GitHub is asked what changed.'),
});

const TEST_FILES = [
  '**/{test,tests,spec,__tests__,testdata}/**',
  '**/*.{test,spec}.*',
  '**/*{_,-}{test,spec}.*',
  '**/test-*.*',
  '**/test_*.py',
  '**/test.*',
  '**/tests.{py,rs}',
  '**/*.snap',
];

/** Parts between slashes, of what git allows, with `{unit}` somewhere. */
const BRANCH_PATTERN =
  /^(?=.*\{unit\})(?!.*(\.\.|\/[/.]|\.lock(\/|$)|[./]$))(?![-./]|refs\/)([\w./-]|\{unit\}|\{run\})+$/;

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  agents: z.record(z.string(), agentSchema).default({}).describe('Your own agents, by name.'),
  builder: z.string().min(1).optional().describe('Who builds. Defaults to the first built-in agent on PATH.'),
  reviewers: words.default([]).describe('All of them must pass a head. With none, a person approves it.'),
  triager: z
    .string()
    .min(1)
    .optional()
    .describe('Who triages. Defaults to the first reviewer, else the builder.'),
  planner: z.string().min(1).optional().describe('Who divides a goal into units. Defaults to the builder.'),
  triage: z.boolean().default(false).describe('Autopilot triages each unit before it builds any.'),
  ...lineKeys,
  dev: z
    .string()
    .min(1)
    .optional()
    .describe("A shell line that runs the app, for trying a unit. Defaults to the project's own."),

  copy: words.default([]).describe('Untracked files or folders copied from your checkout into each new one.'),
  testFiles: words.default(TEST_FILES).describe('Globs that tell tests from the code that they test.'),
  protect: words.default([]).describe("Globs that a unit may change only with a person's approval."),
  allow: words.default([]).describe('Agents may run commands that begin like these without asking.'),
  passEnv: words.default([]).describe('Credentials that panes and checks get after all.'),
  sandbox: sandboxSchema.default(true).describe('What agents, setup and checks may write, read and reach.'),
  delivery: z.enum(MODE_NAMES).default('local').describe('Where finished work goes.'),
  autoMerge: z.boolean().default(false).describe('Under pr, autopilot may merge into the default branch.'),
  history: z
    .enum(['merge', 'squash', 'rebase'])
    .optional()
    .describe("How a unit's commits enter BASE. Defaults to what the repository asks for, else merge."),
  branch: z
    .string()
    .regex(BRANCH_PATTERN, 'must be a branch name with {unit} in it, as in "agents/{run}/{unit}"')
    .optional()
    .describe("The names of new units' branches. Defaults to panefleet/{run}/{unit}."),
  autoSync: z
    .boolean()
    .default(false)
    .describe("Autopilot keeps BASE up with the branch that it was cut from, and that branch's remote."),
  notify: z.string().min(1).optional().describe('A shell line run when a person is needed or the run ends.'),
  keepAwake: z.boolean().default(true).describe('The machine does not sleep while work is under way.'),
  prices: z
    .record(z.string(), priceSchema)
    .default({})
    .describe('Prices by model, before the built-in ones.'),
  hosts: hostsSchema.optional().describe('Other machines for workers and checks, by name.'),
  github: githubSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  mcp: mcpSchema.prefault({}),
});

/** The config of a user, under that of each repository. */
export const userConfigSchema = configSchema.extend({
  maxPanes: z
    .int()
    .nonnegative()
    .nullable()
    .default(null)
    .describe('A cap on the panes of all your fleets together.'),
});

/** As panefleet.json says it. */
export type SavedConfig = z.infer<typeof configSchema>;

/** With the project's own lines in place of those that it leaves unsaid. */
export type Config = Omit<SavedConfig, keyof Lines> & Lines;
export type Limits = Config['limits'];
