import { homeAt, worktreesAsked } from '../../config/home.ts';
import { failed } from '../../core/problem.ts';
import { counted, shortSha } from '../../core/text.ts';
import { type Finding, finding } from '../../doctor/finding.ts';
import { headState } from '../../git/head.ts';
import { gitIdentity } from '../../git/identity.ts';
import { checkGit } from '../../git/version.ts';
import { formatCap } from '../../ledger/cap.ts';
import { readHeader } from '../../ledger/read.ts';
import { checkTmux } from '../../panes/client.ts';
import { query } from '../../protocol/client.ts';
import { currentRun } from '../../storage/files.ts';
import { type FleetPaths, fleetPaths } from '../../storage/paths.ts';
import { currentFleet } from '../fleet.ts';
import { tryCheckout } from './checkout.ts';
import { examineConfig } from './config.ts';
import { examineHosts } from './hosts.ts';

/** Looks at everything that a fleet needs. It leaves nothing behind, and one fault hides no other. */
export async function examine(): Promise<Finding[]> {
  const fleet = await currentFleet()
    .then(asARunWouldHaveIt)
    .catch(() => null);
  const findings = await Promise.all([
    finding('tmux', checkTmux),
    finding('git', checkGit),
    finding('node-pty', loadPty, 'note'),
    finding('repository', async () => (fleet ?? (await currentFleet())).root, 'note'),
    fleet ? examineRepository(fleet) : [],
    examineConfig(fleet?.home),
    fleet ? examineRun(fleet) : [],
  ]);
  const all = findings.flat();
  // Without these it would only fail for the same cause.
  const isPossible =
    fleet &&
    !all.some(
      ({ name, result }) => result === 'fail' && ['git', 'HEAD', 'config', 'your config'].includes(name),
    );
  if (!isPossible) return all;
  return [
    ...all,
    ...(await Promise.all([finding('checkout', () => tryCheckout(fleet)), examineHosts(fleet)])).flat(),
  ];
}

async function asARunWouldHaveIt(fleet: FleetPaths): Promise<FleetPaths> {
  const home = currentRun(fleet) ? fleet : await homeAt(fleet, process.cwd());
  return fleetPaths(
    { root: fleet.main, commonDir: fleet.commonDir },
    { ...home, worktrees: worktreesAsked(home) },
  );
}

async function loadPty(): Promise<string> {
  await import('node-pty').catch(() => {
    throw failed(
      'It is not installed, so the dashboard hands the terminal to tmux to attach.\nIt is compiled with a C++ compiler, make, Python and the headers of Node, which npm downloads. To see what was lacking, install panefleet again with --foreground-scripts.',
    );
  });
  return 'loads';
}

function examineRepository({ root }: FleetPaths): Promise<Finding[]> {
  async function identity(): Promise<string> {
    const { name, email } = await gitIdentity(root);
    return `${name} <${email}>`;
  }
  async function head(): Promise<string> {
    const { sha, branch } = await headState(root).catch(() => {
      throw failed('There is no commit to start from.\nMake one: git commit --allow-empty -m Begin');
    });
    return `${branch ?? 'detached'} at ${shortSha(sha)}`;
  }
  return Promise.all([finding('identity', identity), finding('HEAD', head)]);
}

async function examineRun(fleet: FleetPaths): Promise<Finding[]> {
  const status = query(fleet, { type: 'status' });
  const journal = await finding('journal', async () => {
    const view = await status;
    if (!view) return 'no run yet';
    return `run ${view.run.id}, ${counted(view.units.length, 'unit')}, supervisor ${view.run.supervisorPid ?? 'not running'}`;
  });
  const ledger = journal.result === 'ok' && (await status)?.run.ledger;
  return ledger ? [journal, await finding('ledger', () => describeLedger(ledger))] : [journal];
}

function describeLedger(file: string): string {
  const { wip } = readHeader(file);
  if (wip) return `${file}, WIP ${formatCap(wip)}`;
  throw failed(`The header of ${file} has no cap.\nWrite one: panefleet wip --builders 3 --reviewers 1`);
}
