import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { registerAllow } from './commands/allow.ts';
import { registerAutopilot } from './commands/autopilot.ts';
import { registerBacklog } from './commands/backlog.ts';
import { registerCompletion } from './commands/completion.ts';
import { registerDecisions } from './commands/decisions.ts';
import { registerDemo } from './commands/demo.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerExplain } from './commands/explain.ts';
import { registerGiveUp } from './commands/give-up.ts';
import { registerGuard } from './commands/guard.ts';
import { registerImport } from './commands/import.ts';
import { registerInit } from './commands/init.ts';
import { registerLedger } from './commands/ledger.ts';
import { registerPane } from './commands/pane.ts';
import { registerReport } from './commands/report.ts';
import { registerResume } from './commands/resume.ts';
import { registerStatus } from './commands/status.ts';
import { registerSteps } from './commands/steps.ts';
import { registerStop } from './commands/stop.ts';
import { registerTrust } from './commands/trust.ts';
import { registerTry } from './commands/try.ts';
import { registerWait } from './commands/wait.ts';
import { registerWip } from './commands/wip.ts';
import { registerWorkers } from './commands/workers.ts';
import { loadDashboard, needTerminal } from './dashboard.ts';
import { currentFleet } from './fleet.ts';
import { registerGithub } from './github.ts';
import { registerMission } from './mission.ts';
import { warn } from './output.ts';

const GROUPS: Record<string, ((program: Command) => void)[]> = {
  Planning: [registerInit, registerBacklog, registerImport, registerWip],
  Running: [registerAutopilot, registerWorkers, registerGiveUp, registerSteps, registerStop, registerResume],
  Watching: [registerStatus, registerPane, registerLedger, registerWait, registerReport],
  Trying: [registerTry],
  Deciding: [registerDecisions, registerAllow, registerTrust],
  GitHub: [registerGithub],
  Missions: [registerMission],
  Tools: [registerDemo, registerDoctor, registerExplain, registerGuard, registerCompletion],
};

export async function runProgram(args: string[]): Promise<void> {
  if (args.length === 0) return showDashboard();
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has printed the help, the version or the mistake.
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

export function buildProgram(): Command {
  const program = new Command('panefleet')
    .description(
      'Runs a fleet of coding agents in tmux panes, one git worktree each. With no command, opens the dashboard.',
    )
    .version(manifest.version)
    // Or a prompt that reads "--version" would be taken for the option.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (message) => warn(withHint(message.trim().replaceAll('\n', ' '))) })
    .showHelpAfterError('For the commands: panefleet --help');
  for (const [heading, registrations] of Object.entries(GROUPS)) {
    program.commandsGroup(`${heading}:`);
    for (const register of registrations) register(program);
  }
  return program.helpCommand('help [command]', "Shows a command's options and examples.");
}

function withHint(message: string): string {
  if (/unknown option '.*\s.*'/.test(message))
    return `${message}\nPut -- before a text that begins with a dash.`;
  return /too many arguments for '(do|reply|send|answer)'/.test(message)
    ? `${message}\nPut the text in quotes.`
    : message;
}

async function showDashboard(): Promise<void> {
  needTerminal('The dashboard', 'status');
  const [fleet, { openDashboard }] = await Promise.all([currentFleet(), loadDashboard()]);
  await openDashboard(fleet, {});
}
