import { expect, test } from 'vitest';
import { blame } from '../../src/core/tests/blame.ts';
import { droppedByText, onlyAddsTests } from '../../src/core/tests/edits.ts';
import { partOf, programsIn } from '../../src/core/tests/judges.ts';
import { lostTests } from '../../src/core/tests/names.ts';

/** Plays `blame` against what each run would give, and returns its word and the runs that it asked for. */
function play(head, base, failsInOwnTests = false) {
  const runs = { head: [head[0] === 'P'], base: [], failsInOwnTests };
  for (;;) {
    const next = blame(runs);
    if (next === 'run-head') runs.head.push((head[runs.head.length] ?? head.at(-1)) === 'P');
    else if (next === 'run-base') runs.base.push((base[runs.base.length] ?? base.at(-1)) === 'P');
    else return [next, runs.head.length + runs.base.length];
  }
}

test.each([
  ['F', 'P', 'failed', 4],
  ['F', 'F', 'base-red', 4],
  ['FPF', 'P', 'flaky-head', 7],
  ['FPPF', 'P', 'flaky-head', 8],
  ['FP', 'PPF', 'flaky-base', 5],
  ['FPF', 'PPPF', 'flaky-base', 7],
  ['FFP', 'P', 'flaky-once', 8],
  ['FFFP', 'FP', 'flaky-base', 6],
  ['F', 'FP', 'failed', 7],
])('a head that goes %s on a BASE that goes %s is %s after %i runs', (head, base, ...wanted) => {
  expect(play(head, base)).toEqual(wanted);
});

test("one flake in a unit's own test is its own", () => {
  expect(play('FP', 'P', true)[0]).toBe('flaky-head');
});

const JS = "import { add } from './calc';\n\ntest('a', () => {\n  check(add(1, 1), 2);\n});\n";
const PY = 'import calc\n\ndef test_a():\n    assert calc.add(1, 1) == 2\n';

test.each([
  [true, JS, `${JS}\n// More\ntest('b', async () => {\n  check(1);\n});\n`],
  [
    true,
    JS,
    JS.replace('{ add }', '{ add, half }').replace("test('a'", "it('b', () => {\n  x();\n});\n\ntest('a'"),
  ],
  [true, JS, JS.replaceAll('\n', '\r\n')],
  [true, PY, `${PY}\n@pytest.mark.parametrize("n", [1])\ndef test_b(n):\n    assert n\n`],
  [false, JS, JS.replace('  check', '  return;\n  check')],
  [false, JS, JS.replace('./calc', './fake')],
  [false, JS, `${JS}check = () => {};\n`],
  [false, JS, `${JS}test.only('b', () => {});\n`],
  [false, JS, JS.replace('  check(add(1, 1), 2);', '  /*\n  check(add(1, 1), 2);\n  */')],
  [false, PY, PY.replace('def', '@flaky\ndef')],
  [false, PY, `${PY}\n@pytest.fixture(autouse=True)\ndef test_patch():\n    pass\n`],
  [false, PY, PY.replace('    assert', '    return\n@pytest.mark.skip\ndef test_b():\n    assert')],
  [false, PY, `${PY}\ndef test_a():\n    pass\n`],
  [false, 'package calc\n', '//go:build ignore\n\npackage calc\n'],
  [false, 'expected output\n', 'expected output\nand more\n'],
])('whether a change only adds tests is %s: case %#', (wanted, before, after) => {
  expect(onlyAddsTests(before, after)).toBe(wanted);
});

test('with no names, the text tells what was dropped or skipped, and not what moved', () => {
  const moved = [
    { path: 'a.py', before: PY, after: '' },
    { path: 'b.py', before: '', after: PY },
  ];
  expect(droppedByText(moved)).toEqual([]);
  expect(droppedByText(moved.slice(0, 1))).toEqual(['gone: a.py › def test_a():']);
  expect(
    droppedByText([{ path: 'a.py', before: PY, after: PY.replace('def', '@unittest.skip("x")\ndef') }]),
  ).toEqual(['skipped: a.py › @unittest.skip("x")']);
});

test('an only in a new file switches off the old ones', () => {
  expect(droppedByText([{ path: 'b.js', before: '', after: "it.only('b', b);\nit.skip('c', c);" }])).toEqual([
    "skipped: b.js › it.only('b', b);",
  ]);
});

test('two tests of one name need two, in whatever files', () => {
  const passed = (file) => ({ file, name: 'works', result: 'passed' });
  expect(lostTests([passed('a'), passed('b')], [passed('b'), passed('c')])).toEqual([]);
  expect(lostTests([passed('a'), passed('b')], [passed('b')])).toEqual([{ test: passed('a'), fate: 'gone' }]);
});

test('a file that a line runs judges the work, and one that it looks at does not', () => {
  const programs = programsIn([
    'CI=1 ./ci/all && grep -q x notes.txt',
    'uv run python -u "tools/check.py" src/a.py',
  ]);
  expect(['ci/all', 'notes.txt', 'tools/check.py', 'src/a.py'].filter((file) => programs.has(file))).toEqual([
    'ci/all',
    'tools/check.py',
  ]);
});

test("BASE's scripts are put back, through those that call them, and the head keeps its dependencies", () => {
  const json = (scripts, more) => JSON.stringify({ scripts: { test: 'npm run unit', ...scripts }, ...more });
  const base = json({ unit: 'jest' });
  const part = partOf('package.json', ['npm test']);
  const head = json(
    { unit: 'true', posttest: 'x', lint: 'y' },
    { dependencies: { a: '1' }, jest: { bail: 1 } },
  );

  expect(part.of(json({ unit: 'jest', lint: 'y' }))).toBe(part.of(base));
  expect(JSON.parse(part.restore(head, base))).toEqual(
    JSON.parse(json({ unit: 'jest', lint: 'y' }, { dependencies: { a: '1' } })),
  );
});
