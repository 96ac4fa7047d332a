import { type Field, field } from '../model/field.ts';
import type { App, Values } from '../model/state.ts';

export const DEFAULT_AGENT = 'default';

/** The fields in which a task or a goal is given its agent. */
export const agentFields = async (app: App): Promise<{ agent: Field; model: Field }> => ({
  agent: field('Agent', 'one', { options: [DEFAULT_AGENT, ...(await app.data.agents())] }),
  model: field('Model', 'line', { placeholder: "optional: the agent's own if left empty" }),
});

export const agentIn = (values: Values): { agent?: string; model?: string } => ({
  agent: values('Agent') === DEFAULT_AGENT ? undefined : values('Agent'),
  model: values('Model') || undefined,
});
