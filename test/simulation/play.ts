import type { Mode } from '../../src/core/delivery/modes.ts';
import { finishStopping, leaveAlone, seeThrough } from './ending.ts';
import { diceFrom } from './model/dice.ts';
import { someHosts } from './model/hosts/sites.ts';
import { someCap, somePolicy } from './model/setup.ts';
import { startRun } from './model/supervisor.ts';
import { newWorld, type World } from './model/world.ts';
import { MOVES, type MoveName } from './moves.ts';
import { roundsBendOnlyByGrant } from './promises/budgets.ts';
import { capHolds } from './promises/cap.ts';
import { githubHasConsent } from './promises/consent.ts';
import { decisionsStand } from './promises/decisions.ts';
import { bothAreCounted } from './promises/denominators.ts';
import { onlyEvidenceMerges } from './promises/evidence.ts';
import { greenMeansGreen } from './promises/green.ts';
import {
  givenUpLandsNothing,
  hostsAreRespected,
  nothingIsLeftBehind,
  unreachableIsNotDead,
} from './promises/hosts.ts';
import { waitsHaveLimits } from './promises/limits.ts';
import { nothingLostOrRepeated } from './promises/memory.ts';
import { nightNeedsNobody } from './promises/night.ts';
import { attemptsKeepToTheirOwn } from './promises/own.ts';
import { doneEndsTheWorker, oneWriter, paneTellsWhoIsAlive } from './promises/panes.ts';
import { personOutranks } from './promises/person.ts';
import { proposalsNeedConsent } from './promises/proposals.ts';
import { baseStaysGreen, onlyCulpritsPay, slotsAreUsed } from './promises/queue.ts';
import { workIsKept } from './promises/work.ts';

const PROMISES = [
  hostsAreRespected,
  unreachableIsNotDead,
  givenUpLandsNothing,
  nothingIsLeftBehind,
  capHolds,
  paneTellsWhoIsAlive,
  oneWriter,
  doneEndsTheWorker,
  onlyEvidenceMerges,
  roundsBendOnlyByGrant,
  workIsKept,
  waitsHaveLimits,
  nothingLostOrRepeated,
  decisionsStand,
  bothAreCounted,
  githubHasConsent,
  proposalsNeedConsent,
  greenMeansGreen,
  attemptsKeepToTheirOwn,
  nightNeedsNobody,
  personOutranks,
  baseStaysGreen,
  onlyCulpritsPay,
  slotsAreUsed,
];

/** A repository with a run and a few units, a cap and a config of the seed's choosing, and every promise watched. */
export function begin(seed: number, delivery: Mode, trace: World['trace'] = null, hasHosts = false): World {
  const dice = diceFrom(seed);
  const world = newWorld({ cap: someCap(dice), policy: somePolicy(dice), delivery });
  Object.assign(world, { dice, trace, trouble: dice.pick([0.05, 0.15, 0.3]) });
  world.farm.isUsed = hasHosts;
  if (hasHosts) Object.assign(world.policy, someHosts(dice));
  world.watches = PROMISES.map((promise) => promise(world));
  startRun(world, world.git.root);
  world.hub.hasQueue = dice.chance(0.4);
  const imports = dice.chance(delivery === 'local' ? 0.1 : 0.8);
  // Batches need a crowd.
  const crowd = delivery === 'local' && dice.chance(0.2) ? 5 : 0;
  for (let units = 2 + crowd + dice.below(3); units > 0; units--) play(world, imports ? 'openIssue' : 'add');
  if (imports) play(world, 'importIssues');
  return world;
}

export function play(world: World, move: MoveName): void {
  world.trace?.(move);
  world.now += 7;
  world.awake += 7;
  MOVES[move](world);
  finishStopping(world);
}

export function end(world: World): void {
  world.trace?.('left alone');
  leaveAlone(world);
  world.trace?.('seen through');
  seeThrough(world);
}
