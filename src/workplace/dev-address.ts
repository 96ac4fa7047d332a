import { connect } from 'node:net';

const LOCAL_ADDRESS =
  /\b(https?):\/\/((?:[\w-]+\.)*localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})\b(\/[\w./~%?=&#+-]*)?/g;

/** `isOwn` where it is on the checkout's port, so that no better one can come. */
export type Address = { url: string; isOwn: boolean };

/**
 * Where a dev server can be reached: what it printed for the checkout's port, or that port once it answers. One that
 * ignores PORT is taken at its first word. The output is of an agent's code, so only addresses of this machine count.
 */
export async function findAddress(output: string, port: string | undefined): Promise<Address | null> {
  const printed = findLocalAddresses(output).map(({ url, port: own }) => ({ url, isOwn: own === port }));
  if (port && (await answers(Number(port))))
    return printed.find(({ isOwn }) => isOwn) ?? { url: `http://localhost:${port}`, isOwn: true };
  return printed.find(({ isOwn }) => !isOwn) ?? null;
}

export const findLocalAddresses = (text: string): { url: string; port: string }[] =>
  [...text.matchAll(LOCAL_ADDRESS)].map(([, scheme, host = '', port = '', path = '']) => ({
    url: `${scheme}://${host.replace(/^(0\.0\.0\.0|\[::\])$/, 'localhost')}:${port}${path.replace(/\.+$/, '')}`,
    port,
  }));

async function answers(port: number): Promise<boolean> {
  const knock = (host: string) =>
    new Promise<boolean>((resolve) => {
      const socket = connect({ host, port, timeout: 500 }, () => socket.destroy());
      socket.on('connect', () => resolve(true)).on('close', () => resolve(false));
      socket.on('timeout', () => socket.destroy()).on('error', () => {});
    });
  return (await knock('127.0.0.1')) || knock('::1');
}
