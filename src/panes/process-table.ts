import { execFile } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { uptime } from 'node:os';
import { promisify } from 'node:util';

export type ProcessRow = {
  pid: number;
  parent: number;
  group: number;
  session: number;
  startedAt: string;
  zombie: boolean;
  /** Its program's name, on Linux. */
  name?: string;
  /** `NAME=value` entries with NUL between them. `ps` cannot tell a space in a value from a new entry. */
  environment?: string;
  /** Its soft limit on resident memory, in KB, where it has one and the system shows it. */
  stamp?: number;
  /** It is this user's and no service of the system, but shows neither an environment nor a stamp. */
  isOpaque?: boolean;
};

export type ProcessTable = {
  all(): Promise<ProcessRow[]>;
  one(pid: number): Promise<ProcessRow | undefined>;
  isThisBoot(startedAt: string): boolean;
};

type Marks = Pick<ProcessRow, 'environment' | 'stamp'>;

/** The last scan's marks, by image. Reading them is most of a scan's cost, and they come with an exec. */
let marksByImage = new Map<string, Marks>();

/** Linux. Reads are synchronous: they never touch a disk, and the thread pool would triple their cost. */
export const procTable: ProcessTable = {
  async all() {
    const known = marksByImage;
    marksByImage = new Map();
    return readdirSync('/proc').flatMap((name) => {
      const row = /^\d+$/.test(name) ? readStat(Number(name)) : undefined;
      if (!row || row.isKernel) return row ?? [];
      const marks = known.get(row.image) ?? readMarks(row.pid);
      if (row.image && marks.environment) marksByImage.set(row.image, marks);
      return { ...row, ...marks };
    });
  },
  one: async (pid) => readStat(pid),
  isThisBoot: (startedAt) => startedAt.startsWith(bootId()),
};

/** macOS, which has no /proc. */
export const psTable: ProcessTable = {
  all: () => ps(['-A', process.platform === 'darwin' ? '-E' : 'e']),
  one: async (pid) => (await ps(['-p', String(pid)]))[0],
  isThisBoot: (startedAt) => Date.parse(startedAt) >= Date.now() - (uptime() + 2) * 1000,
};

export const processTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;

const KERNEL_THREAD = 0x200000;
const SYSTEM_PROGRAM =
  /^\s*(\/(System|Library|Applications|usr\/libexec|usr\/sbin|sbin)\/|\/usr\/bin\/ssh-agent -l$)/;
const PS_LINE = /^\s*(\d+)\s+(-?\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+(\w+ \w+\s+\d+ [\d:]+ \d+)(.*)$/gm;

let boot: string | undefined;
function bootId(): string {
  boot ??= readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim();
  return boot;
}

/** `image` changes with each exec, which moves the environment in memory. It is empty where Linux does not tell. */
function readStat(pid: number): (ProcessRow & { image: string; isKernel: boolean }) | undefined {
  const stat = readProc(pid, 'stat');
  if (!stat) return undefined;
  // The program's name comes first, in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 49);
  return {
    pid,
    name: stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    startedAt: `${bootId()}+${fields[19]}`,
    // A process whose main thread has ended shows as a zombie while its other threads run on.
    zombie: /[ZX]/.test(fields[0] ?? '') && Number(fields[17]) <= 1,
    image: Number(fields[48]) ? `${pid} ${fields[19]} ${fields[47]} ${fields[48]}` : '',
    isKernel: (Number(fields[6]) & KERNEL_THREAD) !== 0,
  };
}

function readMarks(pid: number): Marks {
  const bytes = /^Max resident set +(\d+)/m.exec(readProc(pid, 'limits'))?.[1];
  return { environment: readProc(pid, 'environ'), stamp: bytes ? Number(bytes) / 1024 : undefined };
}

const chunk = Buffer.allocUnsafe(64 * 1024);

/** Empty for a process that has gone or is another user's. */
function readProc(pid: number, file: string): string {
  let text = '';
  let fd: number | undefined;
  try {
    fd = openSync(`/proc/${pid}/${file}`, 'r');
    for (let size = chunk.length; size === chunk.length; ) {
      size = readSync(fd, chunk);
      text += chunk.toString('latin1', 0, size);
    }
  } catch (error) {
    // Any other failure, such as running out of descriptors, must not pass for "nothing is left".
    if (!/^(ENOENT|ESRCH|EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return text;
}

async function ps(selection: string[]): Promise<ProcessRow[]> {
  const columns = ['pid', 'ruid', 'ppid', 'pgid', 'sess', 'stat', 'lstart', 'command'].flatMap((c) => [
    '-o',
    `${c}=`,
  ]);
  const options = { env: { LC_ALL: 'C', TZ: 'UTC' }, maxBuffer: 2 ** 28, timeout: 10_000 };
  const { stdout } = await promisify(execFile)('/bin/ps', ['-ww', ...selection, ...columns], options).catch(
    (error) => {
      // Status 1 with nothing said means that no process matched.
      if (error.code === 1 && !error.stderr) return { stdout: '' };
      throw error;
    },
  );
  return [...stdout.matchAll(PS_LINE)].map(
    ([, pid, user, parent, group, session, state, started, command = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      // macOS prints 0 for every session, which leaves the process group as the nearest thing.
      session: Number(session) || Number(group),
      startedAt: new Date(`${started} UTC`).toISOString(),
      zombie: state?.startsWith('Z') ?? false,
      environment: command.replaceAll(' ', '\0'),
      // macOS hides the environment of its own programs, such as sh and sleep.
      isOpaque:
        Number(user) === process.getuid?.() && !/ [A-Z_]+=/.test(command) && !SYSTEM_PROGRAM.test(command),
    }),
  );
}
