import * as z from 'zod';
import { isLoopback, splitHost } from './hosts.ts';

const paths = (meaning: string) => z.array(z.string().min(1)).default([]).describe(meaning);

const host = z
  .string()
  .regex(
    /^(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/,
    'must be a host, such as "example.com", "*.example.com" or "localhost:5432"',
  )
  .refine((entry) => {
    const { name, port } = splitHost(entry);
    return port !== null || !isLoopback(name);
  }, 'needs a port, as in "localhost:5432"');

const adjustmentsSchema = z.strictObject({
  write: paths('More files and folders that may be written.'),
  read: paths('Hidden files and folders that may be read after all.'),
  hide: paths('More files and folders to hide.'),
  hosts: z.array(host).default([]).describe('More hosts that agents may reach.'),
});

export const sandboxSchema = z.union(
  [z.boolean(), adjustmentsSchema],
  'must be true, false, or lists such as { "write": ["~/data"], "hosts": ["example.com"] }',
);

export type Adjustments = z.infer<typeof adjustmentsSchema>;
export type SandboxSetting = z.infer<typeof sandboxSchema>;
