import type { Socket } from 'node:net';

/** Calls back with each JSON line from a socket, and hangs up on a line that is not JSON. */
export function onJsonLines(socket: Socket, receive: (value: unknown) => void): void {
  let partial = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) {
      let value: unknown;
      try {
        value = JSON.parse(line);
      } catch {
        socket.destroy();
        return;
      }
      receive(value);
    }
  });
}
