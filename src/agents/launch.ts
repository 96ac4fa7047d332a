import { mkdirSync } from 'node:fs';
import type { Agent, Launch, LaunchRequest } from './adapter.ts';
import { firstMessage } from './message.ts';
import { saveTerms } from './permissions/terms.ts';
import { homeOf } from './settings.ts';
import { noteStart } from './usage/meter.ts';

/** How to start the agent on one attempt. Whatever that takes is written under `folder.agent`. */
export function launchAgent(agent: Agent, request: LaunchRequest): Launch {
  mkdirSync(request.folder.agent, { recursive: true, mode: 0o700 });
  const prompt =
    request.resume && !request.prompt.trim() ? '' : firstMessage(request.prompt, !request.resume);
  const launch = agent.adapter.launch({ ...request, prompt }, agent.args);
  const { conversation, records } = launch;
  noteStart(request.folder, {
    at: Date.now(),
    checkout: request.checkout,
    conversation,
    records,
    cli: agent.adapter.record && agent.program,
    flatRate: agent.adapter.isFlatRate?.(request.env),
    zone: request.env.TZ,
  });
  const { sandbox, config, env } = request;
  const checkout = request.top ?? request.checkout;
  saveTerms(request.folder, { sandbox, ...launch.asking, allow: config.allow, home: homeOf(env), checkout });
  return launch;
}
