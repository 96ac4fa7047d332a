import type { Config } from './config.ts';

/** A panefleet.json in a subfolder names files from there. This gives the same config with all of them named from the top. */
export function inFolder(config: Config, folder: string): Config {
  if (!folder) return config;
  const under = (names: string[]) =>
    names.map((name) => name.replace(/^(!?)(\.?\/)?/, (_, not: string) => `${not}${folder}/`));
  const paths = (names: string[]) =>
    names.map((name) => (/^(\/|~(\/|$))/.test(name) ? name : `${folder}/${name}`));
  const confined = <Asked extends Config['sandbox'] | undefined>(asked: Asked): Asked =>
    typeof asked === 'object'
      ? { ...asked, write: paths(asked.write), read: paths(asked.read), hide: paths(asked.hide) }
      : asked;
  const agents = Object.entries(config.agents).map(([name, agent]) => [
    name,
    { ...agent, sandbox: confined(agent.sandbox) },
  ]);
  return {
    ...config,
    folder,
    agents: Object.fromEntries(agents),
    sandbox: confined(config.sandbox),
    copy: under(config.copy),
    protect: under(config.protect),
    testFiles: config.testFiles.flatMap((glob) => (/^!?\*\*\//.test(glob) ? glob : under([glob]))),
    shared: config.shared.map(({ run, inputs, outputs }) => ({
      run,
      inputs: under(inputs),
      outputs: under(outputs),
    })),
  };
}
