import type { EverydayPart } from '../outline.ts';
import type { Loaders } from '../program.ts';

export const EVERYDAY_LOADERS: Required<Pick<Loaders, EverydayPart>> = {
  allow: async () => (await import('../commands/allow.ts')).registerAllow,
  autopilot: async () => (await import('../commands/autopilot.ts')).registerAutopilot,
  backlog: async () => (await import('../commands/backlog.ts')).registerBacklog,
  completion: async () => (await import('../commands/completion.ts')).registerCompletion,
  decisions: async () => (await import('../commands/decisions.ts')).registerDecisions,
  events: async () => (await import('../commands/events.ts')).registerEvents,
  github: async () => (await import('../commands/github.ts')).registerGithub,
  giveUp: async () => (await import('../commands/give-up.ts')).registerGiveUp,
  goals: async () => (await import('../commands/goals.ts')).registerGoals,
  ledger: async () => (await import('../commands/ledger.ts')).registerLedger,
  pane: async () => (await import('../commands/pane.ts')).registerPane,
  report: async () => (await import('../commands/report.ts')).registerReport,
  status: async () => (await import('../commands/status.ts')).registerStatus,
  steps: async () => (await import('../commands/steps.ts')).registerSteps,
  trust: async () => (await import('../commands/trust.ts')).registerTrust,
  try: async () => (await import('../commands/try.ts')).registerTry,
  wait: async () => (await import('../commands/wait.ts')).registerWait,
  wip: async () => (await import('../commands/wip.ts')).registerWip,
  workers: async () => (await import('../commands/workers.ts')).registerWorkers,
};
