import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchAgent } from '../../src/agents/launch.ts';
import { followRecord } from '../../src/agents/records/follow.ts';
import { resolveAgent } from '../../src/agents/resolve.ts';
import { listPrice } from '../../src/agents/usage/price-table.ts';
import { configSchema } from '../../src/core/config.ts';
import { NO_LINES, withLines } from '../../src/core/project.ts';
import { attemptFolder } from '../../src/protocol/attempt-folder.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';

/** A user with an empty home, a repository and a worktree of it, in which attempts are launched. */
export function workplace(name, settings = {}) {
  const repo = makeRepo({ name: "Zoë's repo" });
  const home = checkoutAt(scratch());
  const checkout = join(scratch(), 'unit');
  repo.git('worktree', 'add', checkout);
  const config = withLines(configSchema.parse(settings), NO_LINES);
  const agent = resolveAgent(name, config);
  const commonDir = join(repo.dir, '.git');
  let attempts = 0;

  function launch({ prompt = 'Mend the parser', role = 'builder', env = {}, resume = null } = {}) {
    const folder = attemptFolder(join(commonDir, 'panefleet', `attempt ${++attempts}`));
    mkdirSync(folder.dir, { recursive: true });
    writeFileSync(folder.prompt, prompt);
    const request = { role, folder, checkout, root: repo.dir, commonDir, config, prompt, resume };
    const launched = launchAgent(agent, { ...request, env: { HOME: home.dir, ...env } });
    const values = (flag) => launched.argv.filter((_, index) => launched.argv[index - 1] === flag);
    return {
      ...launched,
      folder,
      values,
      file: (flag) => readFileSync(values(flag).at(-1), 'utf8'),
      meter() {
        const record = followRecord(agent.adapter, folder, { prices: config.prices, listPrice });
        return () => {
          record.read();
          return { ...record.usage(), conversation: record.conversation() };
        };
      },
    };
  }
  return { repo, home, checkout, commonDir, launch };
}
