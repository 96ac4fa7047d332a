import type { RemoteOptions, RemoteWorkplace } from './interface.ts';

/** Returns at once, and connects meanwhile. */
export function remoteWorkplace({ name }: RemoteOptions): RemoteWorkplace {
  throw new Error(`The link to ${name} is not built yet.`);
}
