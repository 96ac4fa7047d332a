import type { Command, CommandOf } from './commands.ts';
import type { GithubInput } from './delivery/inputs.ts';
import type { HostInput } from './hosts/inputs.ts';
import type { PlanTask } from './plan.ts';
import type { PlanImport } from './plans/records.ts';
import type { QueueInput } from './queue/inputs.ts';
import type {
  Account,
  Author,
  Breach,
  Cap,
  CheckLog,
  Checkpoint,
  ConfigChange,
  Kept,
  PaneRef,
  Policy,
  Stall,
  Transfer,
} from './records.ts';
import type { Report } from './reports.ts';
import type { NewTask, Verification } from './results.ts';

/** The commands that the supervisor carries out itself, or first looks something up for. */
type Prepared =
  | 'init'
  | 'import'
  | 'import-plan'
  | 'add'
  | 'edit'
  | 'plan'
  | 'accept'
  | 'wip'
  | 'send'
  | 'pick'
  | 'sync'
  | 'promote'
  | 'trust'
  | 'reply'
  | 'dev';

/** Where an adopted branch left BASE. If it is `whole`, the task asks for nothing more. */
type Adoption = { startSha: string; author: Author | null; whole: boolean };

/** A person's command, as the rules take it. */
export type PreparedCommand =
  | Exclude<Command, { type: Prepared }>
  | (Pick<CommandOf<'add'>, 'type' | 'agent' | 'after' | 'dispatch'> & {
      unit: string;
      task: NewTask;
      adoption?: Adoption;
    })
  | (Omit<CommandOf<'edit'>, 'prompt'> & { task?: Pick<NewTask, 'prompt' | 'title' | 'listed'> })
  /** With `typed`, the live builder has it already. */
  | (CommandOf<'reply'> & { typed?: boolean })
  | ({ type: 'import-plan' } & PlanImport)
  | { type: 'plan'; unit: string; agent?: string; task: Pick<NewTask, 'prompt' | 'title' | 'model'> }
  | (CommandOf<'accept'> & {
      tasks: (Pick<PlanTask, 'id' | 'after' | 'done' | 'agent'> & { task: NewTask })[];
    })
  | { type: 'sync'; sha: string; branch: string }
  | { type: 'promote'; into: string };

/** Something seen of one attempt. */
export type AttemptInput = { attempt: string } & (
  | { type: 'start-chosen'; startSha: string; author: Author | null }
  | { type: 'worktree-made' }
  | { type: 'launched'; pane: PaneRef; account?: Account }
  | { type: 'launch-failed'; why: string; inSetup?: boolean; log?: string }
  | { type: 'reported'; report: Exclude<Report, { kind: 'heartbeat' | 'checkpoint' }> }
  | { type: 'checkpointed'; checkpoint: Checkpoint }
  | { type: 'stalled'; stall: Stall | null }
  | { type: 'told' }
  /** A person's terminal came to its pane, or left it. */
  | { type: 'attended'; on: boolean }
  /** Its model has answered, for the first time or after trouble. */
  | { type: 'worked' }
  /** It works again, so its question was answered in its pane. */
  | { type: 'unasked' }
  /** Its model was given some message. */
  | { type: 'spoken-to' }
  /** A reply that was typed to it has reached its model. */
  | { type: 'heard'; text: string }
  | { type: 'exited'; status: number | null; signal: string | null; lastLines: string[] }
  /** tmux no longer has the pane; `withServer` where the whole server went. */
  | { type: 'vanished'; withServer: boolean }
  /** `trouble` is why tmux could not confirm that the pane is gone. `tip` is where a builder has left its branch. */
  | { type: 'closure'; survivors: number[]; doubtful?: number[]; trouble?: string; tip?: string }
);

export type Input =
  | { type: 'command'; command: PreparedCommand; by: string }
  | { type: 'tick' }
  | { type: 'clock-jumped'; ms: number }
  | { type: 'noted'; unit: string | null; text: string }
  | { type: 'incident'; breach: Breach }
  | { type: 'cap-read'; cap: Cap }
  | { type: 'cap-unreadable'; why: string }
  | { type: 'config-read'; policy: Policy; error: string | null; change?: ConfigChange }
  | { type: 'verified'; unit: string; sha: string; result: Verification; logs: CheckLog[] }
  | { type: 'base-checked'; sha: string; checks: string; red: string | null; host?: string }
  | { type: 'base-released' }
  /** `byHand` where it was moved in its own worktree, with no builder there. */
  | { type: 'branch-moved'; unit: string; pinned: string; head: string; byHand?: boolean }
  /** `lacks` are the merged units that BASE no longer contains. */
  | { type: 'base-moved'; expected: string; head: string; lacks: string[] }
  /** A person's shell, editor and dev server have left its worktree. */
  | { type: 'visit-ended'; unit: string }
  | { type: 'retired'; unit: string; kept: Kept | null }
  | { type: 'promoted'; seq: number; result: Transfer }
  | AttemptInput
  | QueueInput
  | HostInput
  | GithubInput;

export type InputOf<Type extends Input['type']> = Extract<Input, { type: Type }>;
