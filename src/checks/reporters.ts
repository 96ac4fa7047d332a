import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';

/** Has node:test, Vitest, Jest, Mocha and pytest write their results to `folder` too, however a line comes to run them. */
export function arrangeReports(env: Env, folder: string): Env {
  for (const [name, source] of Object.entries(FILES)) writeFileSync(join(folder, name), source);
  const more = (name: string, option: string) => ({ [name]: [env[name], option].filter(Boolean).join(' ') });
  return {
    ...env,
    ...more('NODE_OPTIONS', `--require ${JSON.stringify(join(folder, 'preload.cjs'))}`),
    // Each line of the checks gets a file of its own, by the variable that pytest expands. Under the newer
    // family `record_property` warns, which some projects make an error.
    ...more(
      'PYTEST_ADDOPTS',
      `${shellQuote(`--junitxml=${join(folder, `pytest-$${LINE}.xml`)}`)} -o junit_family=xunit1`,
    ),
  };
}

export const LINE = 'PANEFLEET_CHECK_LINE';

// These run in the project's own Node, which may be an old one.
const FILES = {
  'preload.cjs': `
const { argv, execArgv, env } = process;
const here = (name) => require('path').join(__dirname, name);
const runner = execArgv.includes('--test') ? 'node' : (/\\/(jest|vitest|mocha)(\\.m?js)?$/.exec(argv[1] || '') || [])[1];
if (runner && require('worker_threads').isMainThread) {
  // Runners that the tests themselves start are left alone.
  env.NODE_OPTIONS = (env.NODE_OPTIONS || '').replace('--require ' + JSON.stringify(__filename), '').trim();
  const add = (...more) => argv.splice(argv.includes('--') ? argv.indexOf('--') : argv.length, 0, ...more);
  const count = (words, option) => words.filter((word) => word.split('=')[0] === option).length;
  if (runner === 'jest' && !count(argv, '--testResultsProcessor')) add('--testResultsProcessor=' + here('jest.cjs'));
  if (runner === 'mocha') add('--require=' + here('mocha.cjs'));
  if (runner === 'vitest') add(...(count(argv, '--reporter') ? [] : ['--reporter=default']), '--reporter=' + here('vitest.cjs'));
  if (runner === 'node' && process.allowedNodeEnvironmentFlags.has('--test-reporter')) {
    // Its options are read before this file is, so it is started again.
    const given = [...env.NODE_OPTIONS.split(' '), ...execArgv];
    const usual = '--test-reporter=' + (parseInt(process.versions.node) < 23 ? 'tap' : 'spec');
    const options = [
      ...(count(given, '--test-reporter') ? [] : [usual]),
      ...(count(given, '--test-reporter-destination') ? [] : ['--test-reporter-destination=stdout']),
      '--test-reporter=' + here('node.cjs'),
      '--test-reporter-destination=stderr',
    ];
    const again = [...execArgv.filter((word) => word !== '--'), ...options, ...argv.slice(1)];
    const { status } = require('child_process').spawnSync(process.execPath, again, { stdio: 'inherit' });
    process.exit(status === null ? 1 : status);
  }
}`,
  'save.cjs': `
module.exports = (tests) =>
  require('fs').writeFileSync(require('path').join(__dirname, Math.random() + '.json'), JSON.stringify(tests));`,
  'node.cjs': `
module.exports = async function* (events) {
  const [tests, open] = [[], []];
  for await (const { type, data } of events) {
    if (type === 'test:start') open.splice(data.nesting, Infinity, data.name);
    if ((type !== 'test:pass' && type !== 'test:fail') || (data.details || {}).type === 'suite') continue;
    const file = data.file || '';
    const name = require('path').resolve(data.name) === file ? '' : [...open.slice(0, data.nesting), data.name].join(' › ');
    const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
    tests.push({ file, name, result: isSkipped ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed' });
  }
  require('./save.cjs')(tests);
};`,
  'jest.cjs': `
module.exports = (results) => {
  require('./save.cjs')(results.testResults.flatMap(({ testFilePath: file, testResults }) =>
    testResults.map(({ ancestorTitles, title, status }) => ({
      file,
      name: [...ancestorTitles, title].join(' › '),
      result: status === 'passed' || status === 'failed' ? status : 'skipped',
    }))));
  return results;
};`,
  'mocha.cjs': `
exports.mochaHooks = {
  afterAll() {
    const tests = [];
    this.test.parent.eachTest((test) => tests.push({
      file: test.file || '',
      name: test.titlePath().join(' › '),
      result: test.state === 'passed' || test.state === 'failed' ? test.state : 'skipped',
    }));
    require('./save.cjs')(tests);
  },
};`,
  'vitest.cjs': `
const testsOf = (file, names) => (task) => task.tasks
  ? task.tasks.flatMap(testsOf(file, [...names, task.name]))
  : { file, name: [...names, task.name].join(' › '), result: { pass: 'passed', fail: 'failed' }[(task.result || {}).state] || 'skipped' };
module.exports = class {
  onInit(vitest) { this.vitest = vitest; }
  onFinished() { this.onTestRunEnd(); }
  onTestRunEnd() {
    if (!this.saved) require('./save.cjs')(this.vitest.state.getFiles().flatMap(({ filepath, tasks }) => tasks.flatMap(testsOf(filepath, []))));
    this.saved = true;
  }
};`,
};
