import { loadSource } from '../build/source.mjs';
import { ms, percent, printTable, progress, ratio } from './table.mjs';

const SIZES = [
  [5, 100],
  [50, 1000],
];

/** The rules, the effects' bookkeeping and the views, with simulated hosts and time. No link, disk or git is in it. */
export async function benchManyHosts() {
  const { playCrowd } = await loadSource('test/simulation/crowd.ts');
  // Or the first size would pay for the compiler.
  playCrowd(...SIZES[0]);
  const results = SIZES.map(([hosts, panes]) => {
    progress(`${hosts} hosts, ${panes} panes`);
    return { ...playCrowd(hosts, panes), rss: process.memoryUsage.rss() };
  });
  const row = (name, figure, format) => {
    const figures = results.map(figure);
    return [name, ...figures.map(format), ratio(figures[1], figures[0])];
  };
  const fine = (value) => `${value.toFixed(2)} ms`;
  printTable("Many hosts: the supervisor's core", [
    ['', ...SIZES.map(([hosts, panes]) => `${hosts} hosts, ${panes} panes`), 'Ratio'],
    row('Units merged', ({ merged }) => merged, String),
    row('Panes at the peak', ({ peakPanes }) => peakPanes, String),
    row('Inputs', ({ inputs }) => inputs.length, String),
    row('An input, median', ({ inputs }) => quantile(inputs, 0.5), fine),
    row('An input, 99th percentile', ({ inputs }) => quantile(inputs, 0.99), fine),
    row('An input, worst', ({ inputs }) => quantile(inputs, 1), ms),
    row('A tick, median', ({ ticks }) => quantile(ticks, 0.5), fine),
    row('A view as JSON, median', ({ views }) => quantile(views, 0.5), ms),
    row('A view as JSON, worst', ({ views }) => quantile(views, 1), ms),
    row(
      'Inputs and ticks, of one core',
      (cost) => sum([...cost.inputs, ...cost.ticks]) / cost.seconds / 10,
      percent,
    ),
    row('The largest view', ({ viewBytes }) => viewBytes, megabytes),
    row('The state, serialised', ({ stateBytes }) => stateBytes, megabytes),
    row('The journal', ({ journalBytes }) => journalBytes, megabytes),
    row('Resident memory of the benchmark', ({ rss }) => rss, megabytes),
  ]);
}

const sum = (values) => values.reduce((all, value) => all + value, 0);

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
