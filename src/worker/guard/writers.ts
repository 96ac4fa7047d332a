import { type Options, readOptions } from './options.ts';
import { checkWrite } from './places.ts';
import type { Shell } from './shell.ts';

type Files = (options: Options) => string[];
/** `valued` names the options that take a value; `writes` and `removes` pick the files from the arguments. */
type Writer = { valued?: string; writes?: Files; removes?: Files };

const TARGET = '-t --target-directory';
const all: Files = ({ operands }) => operands;
const after: (names: string) => Files = (names) => (options) => options.values(names);
const destination: Files = ({ operands, has, values }) =>
  has(TARGET) ? values(TARGET) : operands.slice(1).slice(-1);
const sources: Files = ({ operands, has }) => (has(TARGET) ? operands : operands.slice(0, -1));
const afterMode: Files = ({ operands, has }) => operands.slice(has('--reference -x -w -r') ? 0 : 1);
const compressor: Writer = {
  writes: ({ operands, has }) => (has('-c --stdout -l --list -t --test') ? [] : operands),
};
const editor = (script: string, valued: string): Writer => ({
  valued: `${script} ${valued}`,
  // BSD sed takes the backup suffix as a word of its own, usually an empty one.
  writes: ({ operands, has }) =>
    has('-i --in-place') ? operands.filter(Boolean).slice(has(script) ? 0 : 1) : [],
});

const WRITERS = new Map<string, Writer>([
  ['tee', { writes: all }],
  ['touch', { valued: '-d --date -r --reference -t', writes: all }],
  ['mkdir', { valued: '-m --mode', writes: all }],
  ['mkfifo', { valued: '-m --mode', writes: all }],
  ['truncate', { valued: '-s --size -r --reference', writes: all }],
  ['shred', { valued: '-n -s', writes: all }],
  ['rm', { removes: all }],
  ['rmdir', { removes: all }],
  ['unlink', { removes: all }],
  ['rimraf', { removes: all }],
  ['cp', { valued: `${TARGET} -S`, writes: destination }],
  ['mv', { valued: `${TARGET} -S`, writes: destination, removes: sources }],
  ['ln', { valued: `${TARGET} -S`, writes: linkedIn, removes: replacedLink }],
  [
    'install',
    { valued: `${TARGET} -m --mode -o -g`, writes: (given) => (given.has('-d') ? all : destination)(given) },
  ],
  ['rsync', { valued: '-e -f --exclude --include --filter --exclude-from --files-from', writes: syncedTo }],
  ['chmod', { writes: afterMode }],
  ['chown', { writes: afterMode }],
  ['chgrp', { writes: afterMode }],
  [
    'dd',
    {
      writes: ({ operands }) =>
        operands.filter((word) => word.startsWith('of=')).map((word) => word.slice(3)),
    },
  ],
  ['sed', editor('-e --expression -f --file', '-l')],
  ['gsed', editor('-e --expression -f --file', '-l')],
  ['perl', editor('-e -E', '-M -m -I')],
  ['sort', { valued: '-o --output -k -t', writes: after('-o --output') }],
  [
    'curl',
    { valued: '-o --output --output-dir -H -d -X -u -w -A', writes: after('-o --output --output-dir') },
  ],
  [
    'wget',
    {
      valued: '-O --output-document -P --directory-prefix',
      writes: after('-O --output-document -P --directory-prefix'),
    },
  ],
  ['patch', { valued: '-p -i -d -o -F', writes: patched }],
  ['tar', { valued: '-f --file -C --directory -T -X --exclude', writes: archived }],
  [
    'unzip',
    { valued: '-d', writes: ({ has, values }) => (has('-l -p -t -v -Z') ? [] : [values('-d')[0] ?? '.']) },
  ],
  ['zip', { writes: ({ operands }) => operands.slice(0, 1) }],
  ['gzip', compressor],
  ['gunzip', compressor],
]);

/** Refuses a well-known program that would write outside the working copy. */
export function checkWriter(name: string, args: string[], shell: Shell): void {
  const writer = WRITERS.get(name);
  if (!writer) return;
  // tar's first word is options even without a dash.
  const dashed = name === 'tar' && !args[0]?.startsWith('-') ? [`-${args[0]}`, ...args.slice(1)] : args;
  const options = readOptions(dashed, writer.valued);
  if (options.has('--dry-run')) return;
  for (const file of writer.writes?.(options) ?? []) if (file !== '-') checkWrite(file, shell, `\`${name}\``);
  for (const file of writer.removes?.(options) ?? []) checkWrite(file, shell, `\`${name}\``, 'name');
}

/** `ln -f` replaces the name that it is given, even when that is a link to somewhere else. */
function replacedLink({ operands, has }: Options): string[] {
  const names = has('-f --force') && !has(TARGET) ? operands.slice(1).slice(-1) : [];
  return names.filter((name) => name !== '.' && !name.endsWith('/'));
}

function linkedIn(options: Options): string[] {
  return replacedLink(options).length > 0 ? [] : [destination(options)[0] ?? '.'];
}

function syncedTo({ operands, has }: Options): string[] {
  return has('-n')
    ? []
    : operands
        .slice(1)
        .slice(-1)
        .filter((word) => !word.includes(':'));
}

function patched({ operands, has, values }: Options): string[] {
  return has('-o') ? values('-o') : [values('-d')[0] ?? operands[0] ?? '.'];
}

function archived({ has, values }: Options): string[] {
  if (has('-x --extract')) return has('-O --to-stdout') ? [] : [values('-C --directory')[0] ?? '.'];
  return has('-c --create -r -u') ? values('-f --file') : [];
}
