import { readFileSync } from 'node:fs';

/** Throws unless loopback is this process's only network interface. One that is down counts too. */
export function requireOnlyLoopback(devices = readFileSync('/proc/net/dev', 'utf8')) {
  const others = [...devices.matchAll(/^\s*([^\s:]+):/gm)].map(([, name]) => name).filter((n) => n !== 'lo');
  if (others.length === 0) return;
  throw new Error(
    `The tests of hosts need a network with only loopback, and this one has ${others.join(', ')}. Run: npm run test:hosts`,
  );
}
