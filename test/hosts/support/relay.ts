import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

const PORTS_A_WORKER = 500;
let taken = 0;

/**
 * A loopback port for a program that binds it later. The system could give one of its own range to any socket
 * meanwhile, so each test worker has a block below that.
 */
export async function freePort() {
  const port = 10_000 + Number(process.env.VITEST_POOL_ID ?? 0) * PORTS_A_WORKER + (taken++ % PORTS_A_WORKER);
  return (await listens(port)) ? freePort() : port;
}

/** The network between here and a loopback port. Its own `port` leads there. */
export async function startRelay(target) {
  const links = new Set();
  let state = 'open';
  let delayMs = 0;
  let accepted = 0;
  let bytes = 0;

  /** One direction of a connection. Returns what delivers all that is due. */
  function carry(from, to) {
    const queue = [];
    let timer = null;
    function flush() {
      clearTimeout(timer);
      while (state === 'open' && queue.length > 0) {
        const wait = queue[0].due - performance.now();
        if (wait > 0) {
          timer = setTimeout(flush, wait);
          return;
        }
        const { chunk } = queue.shift();
        if (chunk) to.write(chunk);
        else to.destroySoon();
      }
    }
    function take(chunk) {
      bytes += chunk?.length ?? 0;
      queue.push({ chunk, due: performance.now() + delayMs });
      flush();
    }
    from.on('data', take);
    from.on('close', () => take(undefined));
    from.on('error', () => {});
    return flush;
  }

  const server = createServer({ noDelay: true }, (near) => {
    if (state === 'cut') return near.resetAndDestroy();
    accepted += 1;
    const far = connect({ port: target, host: '127.0.0.1', noDelay: true });
    const link = { sockets: [near, far], flushes: [carry(near, far), carry(far, near)] };
    links.add(link);
    near.on('close', () => far.closed && links.delete(link));
    far.on('close', () => near.closed && links.delete(link));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const relay = {
    port: server.address().port,
    /** Adds this much to each round trip. */
    latency(roundTripMs) {
      delayMs = roundTripMs / 2;
    },
    /** Nothing passes and neither end is told, as when a laptop sleeps. `heal` delivers what waited. */
    freeze() {
      state = 'frozen';
    },
    /** Breaks every connection and refuses new ones. */
    cut() {
      state = 'cut';
      for (const { sockets } of links) for (const socket of sockets) socket.destroy();
    },
    heal() {
      state = 'open';
      for (const { flushes } of links) for (const flush of flushes) flush();
    },
    /** Connections that are open now, those ever let through, and the bytes carried both ways. */
    open: () => links.size,
    accepted: () => accepted,
    bytes: () => bytes,
  };
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return relay;
}

/** Whether something listens on a loopback port. */
export function listens(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
