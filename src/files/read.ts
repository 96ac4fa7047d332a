import { closeSync, createReadStream, openSync, readSync } from 'node:fs';

/** All of a file, or of standard input for `-`. `null` once it proves longer than `mostBytes`: it may be endless. */
export async function readBounded(file: string, mostBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > mostBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Up to `length` bytes from `start` on; fewer where the file ends sooner. */
export function readRange(file: string, start: number, length: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}
