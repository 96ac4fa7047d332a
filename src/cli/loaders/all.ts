import type { Loaders } from '../program.ts';
import { EVERYDAY_LOADERS } from './everyday.ts';

export const ALL_LOADERS: Required<Loaders> = {
  ...EVERYDAY_LOADERS,
  allow: async () => (await import('../commands/allow.ts')).registerAllow,
  completion: async () => (await import('../commands/completion.ts')).registerCompletion,
  demo: async () => (await import('../commands/demo.ts')).registerDemo,
  doctor: async () => (await import('../commands/doctor.ts')).registerDoctor,
  explain: async () => (await import('../commands/explain.ts')).registerExplain,
  events: async () => (await import('../commands/events.ts')).registerEvents,
  mcp: async () => (await import('../commands/mcp.ts')).registerMcp,
  goals: async () => (await import('../commands/goals.ts')).registerGoals,
  guard: async () => (await import('../commands/guard.ts')).registerGuard,
  init: async () => (await import('../commands/init.ts')).registerInit,
  resume: async () => (await import('../commands/resume.ts')).registerResume,
  stop: async () => (await import('../commands/stop.ts')).registerStop,
  trust: async () => (await import('../commands/trust.ts')).registerTrust,
  try: async () => (await import('../commands/try.ts')).registerTry,
  import: async () => (await import('../commands/import.ts')).registerImport,
  github: async () => (await import('../github.ts')).registerGithub,
  mission: async () => (await import('../mission.ts')).registerMission,
};
