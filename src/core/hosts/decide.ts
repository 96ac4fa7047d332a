import type { Handlers } from '../handlers.ts';
import type { Step } from '../step.ts';
import { allocationGone, salvaged, salvageFailed } from './giving-up.ts';
import type { HostInput } from './inputs.ts';
import { attemptLinkSeen, hostSeen } from './links.ts';

export const HOST_INPUTS: Handlers<HostInput, [Step]> = {
  'host-seen': ({ host, link }, step) => hostSeen(step, host, link),
  'link-seen'({ attempt: key, link }, step) {
    const attempt = step.run.live.get(key);
    if (!attempt) return;
    if (link.state === 'gone') allocationGone(step, attempt, link.why);
    else attemptLinkSeen(step, attempt, link);
  },
  salvaged: ({ id, ref }, step) => salvaged(step, id, ref),
  'salvage-failed': ({ id, why }, step) => salvageFailed(step, id, why),
};
