import type { Adapter } from './adapter.ts';
import { modelHosts } from './sandbox/models.ts';
import { sandboxScript } from './sandbox/script.ts';
import { plainLayout, plainRules } from './screen/plain.ts';

/** Runs any program as the user wrote it. If that is a known CLI, `shown` reads its screen. */
export const commandAdapter = (program: string, shown?: Adapter): Adapter => ({
  launch(request, args) {
    const { folder, sandbox, env } = request;
    const argv = [program, ...args].map((word) => word.replaceAll('{promptFile}', () => folder.prompt));
    // Its commands cannot be told from the program, so all of it goes inside, with the way to its model.
    const policy = sandbox && { ...sandbox, hosts: [...(sandbox.hosts ?? []), ...modelHosts(env)] };
    const entry = policy ? [sandboxScript(request, policy, 'enter', [])] : [];
    return { argv: [...entry, ...argv], env: {}, conversation: null, records: null };
  },
  withModel: (args, model) => args.map((word) => word.replaceAll('{model}', () => model)),
  homes: shown?.homes,
  instructions: shown?.instructions,
  sandboxNeeds: () => [],
  hasStopHook: () => false,
  clouds: shown?.clouds ?? (() => []),
  providers: shown?.providers,
  layout: shown?.layout ?? plainLayout,
  rules: shown?.rules ?? plainRules,
});
