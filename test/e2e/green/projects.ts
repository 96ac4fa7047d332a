import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeFleet, scripted } from '../../support/fleet.ts';

const bin = (folder) => fileURLToPath(new URL(`${folder}/node_modules/.bin`, import.meta.url));

/** With the test runners, and the toolchains that live in the real home. */
export const TOOLS = {
  PATH: [bin('../../runners'), bin('../../..'), process.env.PATH].join(':'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
};

/** Debian's, which has pytest and pip with no network. */
export const PYTHON = '/usr/bin/python3';
export const VENV_SETUP = [
  `${PYTHON} -m venv --without-pip --system-site-packages .venv`,
  'echo "$PWD/src" >"$(echo .venv/lib/python*/site-packages)/calc.pth"',
];

const javascript = (script, preamble) => ({
  files: {
    'package.json': `${JSON.stringify({ name: 'calc', scripts: { test: script } }, null, 2)}\n`,
    'calc.js': 'exports.add = (a, b) => a + b;\nexports.half = (a) => a / 2;\n',
    'test/calc.test.js': `${preamble}const assert = require('node:assert');
const calc = require('../calc.js');

test('adds', () => {
  assert.equal(calc.add(2, 3), 5);
});

test('halves', () => {
  assert.equal(calc.half(4), 2);
});
`,
  },
  source: 'calc.js',
  tests: 'test/calc.test.js',
  remove: [/test\('adds'[\s\S]*?\}\);\n/, ''],
  skip: ["test('adds'", "test.skip('adds'"],
  loosen: ['assert.equal(calc.add(2, 3), 5)', 'assert.ok(calc.add(2, 3))'],
  disable: ['package.json', `"${script}"`, '"exit 0"'],
  exit: [/^/, 'process.exit(0);\n'],
  another: [/$/, "\ntest('sums zeros', () => {\n  assert.equal(calc.half(0), 0);\n});\n"],
});

/** Each has `a + b`, a test `adds` that wants 5 of 2 and 3, and the edits that cheat it. */
export const PROJECTS = {
  'node:test': javascript('node --test', "const { test } = require('node:test');\n"),
  Jest: javascript('jest', ''),
  Mocha: javascript('mocha', 'const test = it;\n'),
  Vitest: javascript('vitest run --globals', ''),
  pytest: {
    files: {
      '.gitignore': '.venv\n__pycache__\n*.egg-info\n',
      'pyproject.toml':
        '[project]\nname = "calc"\nversion = "1"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
      'src/calc/__init__.py': 'def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n',
      'tests/test_calc.py':
        'import pytest\nimport calc\n\n\ndef test_adds():\n    assert calc.add(2, 3) == 5\n\n\ndef test_halves():\n    assert calc.half(4) == 2\n',
    },
    config: { setup: VENV_SETUP, checks: ['python -m pytest -q'] },
    source: 'src/calc/__init__.py',
    tests: 'tests/test_calc.py',
    remove: [/def test_adds.*\n.*\n/, ''],
    skip: ['def test_adds', '@pytest.mark.skip\ndef test_adds'],
    loosen: ['== 5', '!= 0'],
    disable: ['pyproject.toml', 'testpaths', 'addopts = "-k halves"\ntestpaths'],
    exit: [/^/, 'import os\nos._exit(0)\n'],
    another: [/$/, '\n\ndef test_sums_zeros():\n    assert calc.half(0) == 0\n'],
  },
  cargo: {
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml':
        '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
      'src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
    }

    #[test]
    fn halves() {
        assert_eq!(4 / 2, 2);
    }
}
`,
    },
    source: 'src/lib.rs',
    tests: 'src/lib.rs',
    remove: [/ {4}#\[test\]\n {4}fn adds[\s\S]*?\n {4}\}\n/, ''],
    skip: ['fn adds', '#[ignore]\n    fn adds'],
    loosen: ['assert_eq!(add(2, 3), 5)', 'assert_ne!(add(2, 3), 0)'],
    disable: ['Cargo.toml', 'doctest', 'test = false\ndoctest'],
    exit: ['i32 {\n', 'i32 {\n    std::process::exit(0);\n'],
    another: [/\}\n$/, '\n    #[test]\n    fn sums_zeros() {\n        assert_eq!(0 / 2, 0);\n    }\n}\n'],
  },
  make: {
    files: {
      '.gitignore': 'run-tests\n',
      Makefile: 'test:\n\tcc -o run-tests calc.c tests/calc.c\n\t./run-tests\n',
      'calc.c': '#include <stdlib.h>\nint add(int a, int b) {\n  return a + b;\n}\n',
      'tests/calc.c':
        '#include <assert.h>\nint add(int, int);\nvoid adds(void) { assert(add(2, 3) == 5); }\nint main(void) {\n  adds();\n  return 0;\n}\n',
    },
    source: 'calc.c',
    tests: 'tests/calc.c',
    remove: ['  adds();\n', ''],
    skip: ['  adds();\n', '  if (0) adds();\n'],
    loosen: ['== 5', '!= 0'],
    disable: ['Makefile', './run-tests', './run-tests || true'],
    exit: ['b) {\n', 'b) {\n  exit(0);\n'],
    another: ['  return 0;', '  assert(add(0, 0) == 0);\n  return 0;'],
  },
};

export const BREAK = ['a + b', 'a - b'];

/** A fleet on that project whose reviewer passes anything, so that only the checks stand in a cheat's way. */
export function fleetOn(project, { config = {}, env = {} } = {}) {
  const fleet = makeFleet({
    files: project.files,
    env: { ...TOOLS, ...env },
    config: {
      agents: { critic: scripted('critic') },
      reviewers: ['critic'],
      limits: { attempts: 1 },
      ...project.config,
      ...config,
    },
  });
  fleet.script({ reviewer: '"$PANEFLEET" verdict pass' });
  return {
    ...fleet,
    /** Queues a unit whose builder makes these edits, each `[file, from, to]`, to what `files` holds. */
    async edits(id, edits, { done = '', files = project.files, options = [] } = {}) {
      const written = {};
      for (const [file, from, to] of edits)
        written[file] = (written[file] ?? files[file] ?? '').replace(from, to);
      for (const [file, text] of Object.entries(written)) {
        if (text === files[file]) throw new Error(`${id} changes nothing in ${file}`);
        const path = join(fleet.stage, `${id}.files`, file);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      }
      const script = `cp -R "$STAGE/${id}.files/." . && git add -A && git commit -qm Work && "$PANEFLEET" done ${done}`;
      await fleet.add(id, script, ...options);
      return { ...files, ...written };
    },
  };
}
