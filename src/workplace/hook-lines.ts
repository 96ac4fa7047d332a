import { postCheckoutHooks } from '../git/post-checkout.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Setting } from './interface.ts';
import type { Line } from './lines.ts';

/** As `git worktree add` calls a hook. As there, the checkout stands whatever the hook says. */
const CALL = `head=$(git rev-parse HEAD) || exit
/bin/sh -c "$1 \\"\\$@\\"" post-checkout "$(echo "$head" | sed s/./0/g)" "$head" 1 || echo "[the hook failed with status $?]"`;

/** They come before `setup`, and like it run behind git's wall and in the sandbox. */
export async function hookLines(paths: FleetPaths, { env }: Setting): Promise<Line[]> {
  return (await postCheckoutHooks(paths, env)).map((hook) => ({
    kind: 'setup',
    command: 'the post-checkout hook',
    argv: ['/bin/sh', '-c', CALL, 'sh', hook],
    atTop: true,
  }));
}
