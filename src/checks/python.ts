import { dirname } from 'node:path';
import { wordsOf } from '../core/tests/judges.ts';
import type { Places } from './own-checkout.ts';

const TOOL = /^(python[\d.]*|py\.?test|coverage|mypy|tox|nox)$/;

const isTool = (word: string): boolean => TOOL.test(word.replace(/.*\//, ''));

export const namesPython = (lines: string[]): boolean => lines.flatMap(wordsOf).some(isTool);

/**
 * A command that fails if a Python of the checks would import the project from any checkout but theirs, as one does
 * that has it installed as editable. It runs after setup, which may have made that Python.
 */
export function importProbe(checks: string[], { root, fleet, checkout }: Places): string[] {
  const named = checks.flatMap(wordsOf).filter((word) => word.includes('/') && isTool(word));
  const pythons = named.length > 0 ? named.map((word) => `${dirname(word)}/python`) : ['python3', 'python'];
  return ['/bin/sh', '-c', EACH, 'sh', PROBE, root, fleet, checkout, ...new Set(pythons)];
}

const LEAKS = 97;

const EACH = `probe=$1 root=$2 fleet=$3 own=$4; shift 4
for python; do "$python" -c "$probe" "$root" "$fleet" "$own" 2>/dev/null; [ $? != ${LEAKS} ] || exit 1; done`;

const PROBE = `
import glob, json, os, sys
from urllib.parse import unquote
def within(path, folder): return (os.path.realpath(path) + "/").startswith(os.path.realpath(folder) + "/")
places = [path for path in sys.path if path and not path.endswith("-packages")]
for folder in sys.path:
    for record in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "direct_url.json")):
        origin = json.load(open(record))
        if origin.get("dir_info", {}).get("editable"): places.append(unquote(origin["url"][len("file://"):]))
for place in places:
    if any(within(place, own) for own in (sys.argv[3], sys.prefix, sys.base_prefix)): continue
    if any(within(place, other) for other in sys.argv[1:3]):
        print("%s imports the project from %s, and not from the commit" % (sys.executable, place))
        sys.exit(${LEAKS})
`;
