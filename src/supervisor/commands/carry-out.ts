import { resolveAgent } from '../../agents/resolve.ts';
import { looksAtGit } from '../../core/command-traits.ts';
import type { Command } from '../../core/commands.ts';
import { modeOf } from '../../core/delivery/modes.ts';
import { panesOf, unitOf } from '../../core/lookup.ts';
import { requireDroppable } from '../../core/rules/backlog.ts';
import { changedCap } from '../../core/rules/slots.ts';
import { oneLine } from '../../core/text.ts';
import { unitView } from '../../core/view/unit.ts';
import type { Reply } from '../../protocol/messages.ts';
import type { ActiveRun } from '../active-run.ts';
import { carryOutGithub, catchUp } from '../github/commands.ts';
import { addedReply } from './added.ts';
import { allowRefused } from './allow.ts';
import { type Asker, done, type Said } from './asker.ts';
import { clean } from './clean.ts';
import { dev } from './dev.ts';
import { giveUp } from './give-up.ts';
import { acceptProposal, planGoal } from './goals.ts';
import { importPlan } from './import-plan.ts';
import { requireCommitted } from './land.ts';
import { awaitClosed, awaitMerge, awaitResumed, awaitStarted, capReply, stateReply } from './outcomes.ts';

import { requireAgents } from './plan-tasks.ts';
import { reply } from './reply.ts';
import { pick, send } from './talk.ts';
import { prepareAdd, taskFrom } from './tasks.ts';
import { askToPromote, syncBase } from './transfers.ts';

type RunCommand = Exclude<Command, { type: 'init' | 'stop' }>;

/** Carries out a command on the current run, and returns once it has had its effect. */
export async function carryOut(active: ActiveRun, command: RunCommand, asker: Asker): Promise<Reply> {
  const { store, workers, heads } = active;
  const ids = unitsNamedIn(command);
  // A person's decision meets the world as it is: with the last reports in, and moved branches noticed.
  for (const id of ids)
    for (const { key } of store.run.units.get(id)?.attempts ?? []) workers.get(key)?.drain();
  if (looksAtGit(command)) await heads.check();
  active.refresh();

  const { status, message, about = ids } = await act(active, command, asker);
  const { run } = store;
  const around = active.around();
  const units = about.flatMap((id) => run.units.get(id) ?? []).map((unit) => unitView(run, unit, around));
  return { status, message: run.configError ? `${message}\n${run.configError}` : message, units };
}

export const unitsNamedIn = (command: Command): string[] => [
  ...new Set('units' in command ? command.units : 'unit' in command && command.unit ? [command.unit] : []),
];

async function act(active: ActiveRun, command: RunCommand, asker: Asker): Promise<Said> {
  const { paths, store, ledger } = active;
  const { put } = asker;

  switch (command.type) {
    case 'add': {
      const addition = await prepareAdd(active, command, asker);
      const { unit, dispatch, adoption } = addition;
      if (dispatch) active.settings.adopt(active.settings.latest(), { units: [unit] });
      put(addition);
      return {
        ...(dispatch && !adoption?.whole ? await awaitStarted(store, [unit]) : addedReply(store, unit)),
        about: [unit],
      };
    }
    case 'import-plan':
      return importPlan(active, command.plan, asker);
    case 'edit': {
      const { prompt, ...rest } = command;
      if (rest.agent !== undefined) resolveAgent(rest.agent, active.settings.config());
      put({ ...rest, ...(prompt !== undefined && { task: taskFrom(paths, prompt) }) });
      return done(
        prompt === undefined ? `${command.unit} is changed.` : `The task of ${command.unit} is rewritten.`,
      );
    }
    case 'plan':
      return planGoal(active, command, asker);
    case 'accept':
      return acceptProposal(active, command, asker);
    case 'reply':
      return reply(active, command, asker);
    case 'allow':
      return allowRefused(active, command, asker);
    case 'give-up':
      return giveUp(store, command, asker);
    case 'drop': {
      const unit = store.run.units.get(command.unit);
      if (unit && panesOf(unit).length > 0) {
        requireDroppable(store.run, unit);
        store.feed({ type: 'command', command: { type: 'close', unit: unit.id }, by: asker.by });
        await awaitClosed(store, unit.id);
      }
      put(command);
      return done(`${command.unit} is dropped. Any work of it is kept.`);
    }
    case 'dispatch':
    case 'respawn':
    case 'reopen':
    case 'review':
      put(command);
      return awaitStarted(store, unitsNamedIn(command));
    case 'triage': {
      put(command);
      const triaging = [...store.run.units.values()].filter(({ state }) => state === 'triaging');
      return done(`In triage: ${triaging.map(({ id }) => id).join(', ')}.`);
    }
    case 'close': {
      const unit = unitOf(store.run, command.unit);
      const wasRunning = unit.state === 'held' || panesOf(unit).length > 0;
      put(command);
      if (wasRunning) return awaitClosed(store, unit.id);
      return done(`${unit.id} is not running: it is ${unit.state}.`);
    }
    case 'park':
    case 'decline':
    case 'approve':
    case 'reject':
      put(command);
      return awaitClosed(store, command.unit);
    case 'allow-leaks':
    case 'answer':
    case 'read':
    case 'grant':
    case 'unpark':
      put(command);
      return stateReply(store, command.unit);
    case 'wip':
      ledger.setCap(changedCap(store.run.cap, command));
      active.refresh();
      return capReply(store.run, command);
    case 'revise':
      requireAgents(active, command.plan.tasks);
      put(command);
      return stateReply(store, command.unit);
    case 'send':
      return send(active, command, asker);
    case 'pick':
      return pick(active, command, asker.by);
    case 'land':
    case 'merge':
      if (command.type === 'land') await requireCommitted(active, unitOf(store.run, command.unit));
      if (modeOf(store.run).opensPulls) await catchUp(active);
      put(command);
      return awaitMerge(store, command.unit);
    case 'ack': {
      const open = store.run.incidents.length;
      put(command);
      return done(open > 0 ? 'Acknowledged.' : 'There is no open incident.');
    }
    case 'autopilot':
      if (command.on) await catchUp(active);
      put(command);
      return done(command.on ? 'Autopilot is on.' : 'Autopilot is off. Live workers carry on.');
    case 'trust': {
      if (command.look) return done('');
      const diff = await active.settings.trust(command.pin);
      if (diff.length === 0) return done('No change of panefleet.json waits.');
      store.feed({ type: 'noted', unit: null, text: `panefleet.json trusted by ${asker.by}` });
      active.refresh();
      return done([...diff.map((line) => oneLine(line)), 'That is in force now.'].join('\n'));
    }
    case 'dev':
      return dev(active, command, asker);
    case 'clean':
      return clean(active, () => put(command));
    case 'sync':
      return syncBase(active, command, asker);
    case 'promote':
      return askToPromote(active, command, asker);
    case 'resume':
      await catchUp(active);
      return awaitResumed(store, () => put(command));
    default:
      return carryOutGithub(active, command, asker);
  }
}
