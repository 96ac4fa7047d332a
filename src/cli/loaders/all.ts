import type { Loaders } from '../program.ts';
import { EVERYDAY_LOADERS } from './everyday.ts';

export const ALL_LOADERS: Required<Loaders> = {
  ...EVERYDAY_LOADERS,
  demo: async () => (await import('../commands/demo.ts')).registerDemo,
  doctor: async () => (await import('../commands/doctor.ts')).registerDoctor,
  explain: async () => (await import('../commands/explain.ts')).registerExplain,
  guard: async () => (await import('../commands/guard.ts')).registerGuard,
  import: async () => (await import('../commands/import.ts')).registerImport,
  init: async () => (await import('../commands/init.ts')).registerInit,
  mcp: async () => (await import('../commands/mcp.ts')).registerMcp,
  mission: async () => (await import('../commands/mission.ts')).registerMission,
  resume: async () => (await import('../commands/resume.ts')).registerResume,
  revise: async () => (await import('../commands/revise.ts')).registerRevise,
  stop: async () => (await import('../commands/stop.ts')).registerStop,
};
