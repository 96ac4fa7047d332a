import type { Config } from '../core/config.ts';
import type { Role } from '../core/roles.ts';
import type { Policy } from '../core/sandbox/policy.ts';
import type { Env } from '../core/words.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import type { Cloud } from './credentials.ts';
import type { Asking, Wish } from './permissions/terms.ts';
import type { Layout, Rule } from './screen/rule.ts';
import type { Metering } from './usage/meter.ts';

/** Everything that panefleet knows about one agent CLI. */
export type Adapter = Metering & {
  launch(request: LaunchRequest, args: string[]): Launch;
  /** Whether it has that conversation, with something in it to go on from. Without this it never resumes. */
  hasConversation?(id: string, place: { env: Env; checkout: string }): boolean | Promise<boolean>;
  /** The variables that name its own folders, and so choose the account. */
  homes?: string[];
  /** Its arguments with that model chosen, if `--model` in place of any `--model` or `-m` does not do it. */
  withModel?(args: string[], model: string): string[];
  /** The files and folders of a checkout from which it takes instructions. Untracked ones are brought along. */
  instructions?: string[];
  /** Settings that it takes only from a file of the checkout, by path. Each is written unless the checkout has one. */
  checkoutSettings?: Record<string, string>;
  /** Whether a hook reminds an agent that has not reported. If not, the supervisor types the reminder. */
  hasStopHook(args: string[]): boolean;
  /** The clouds whose credentials it needs to reach its model. */
  clouds(env: Env, args: string[]): Cloud[];
  /** The programs that its sandbox needs besides bubblewrap; `null` if the user has set the CLI to do without ours. */
  sandboxNeeds(env: Env, args: string[]): string[] | null;
  /** Its settings for providers of the user's own, which name the variables that hold their keys. */
  providers?(env: Env): unknown;
  /** For a CLI that runs without our hooks: what a dialog asks permission for, if it does. */
  wishIn?(dialog: string): Wish | null;
  /** For a CLI that refuses things by itself: what it refused, by the result of that call in its record. */
  refusedIn?(result: string, call: Call): Wish[];
  layout: Layout;
  rules: Rule[];
  /** For a CLI whose first message is held when it resumes: how its screen shows the earlier conversation. */
  history?: RegExp;
};

export type Call = { tool: string; input: string };

/** An adapter with what the user's config adds to it. */
export type Agent = {
  name: string;
  program: string;
  args: string[];
  adapter: Adapter;
  /** The user's screen rules, then the adapter's. */
  rules: Rule[];
  hasStopHook: boolean;
};

export type LaunchRequest = {
  role: Role;
  folder: AttemptFolder;
  /** Where the agent starts. `top` is the top of that checkout, where the project lies in a subfolder. */
  checkout: string;
  top?: string;
  /** The user's own checkout. */
  root: string;
  commonDir: string;
  config: Pick<Config, 'checks' | 'setup' | 'allow' | 'limits'>;
  /** What it is told first. With `resume` this may be empty, and then it only opens the conversation. */
  prompt: string;
  /** The pane's environment. */
  env: Env;
  /** What its commands are held to, if anything. */
  sandbox: Policy | null;
  /** A conversation to go on with, which `hasConversation` has found. */
  resume?: string | null;
};

export type Launch = {
  argv: string[];
  /** To be added to the pane's environment. */
  env: Env;
  /** The conversation's id, where it is known before the start. It equals `resume` if that is given. */
  conversation: string | null;
  /** The folder in which the CLI records its conversations. */
  records: string | null;
  asking?: Asking;
};
