import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';
import { type MergeMethod, readRepository } from './repository.ts';
import { PER_PAGE } from './transport.ts';

type Rules = { linear: boolean; signed: boolean; lists: string[][] };

const NO_RULES: Rules = { linear: false, signed: false, lists: [] };
// REST shows a branch's protection to admins alone.
const PROTECTION = `query ($owner: String!, $repo: String!, $ref: String!) {
  repository(owner: $owner, name: $repo) {
    ref(qualifiedName: $ref) { refUpdateRule { requiresLinearHistory requiresSignatures } }
  }
}`;

type Protected = { refUpdateRule: { requiresLinearHistory: boolean; requiresSignatures: boolean } | null };

/** The methods that the repository's settings, its rulesets and the branch's protection all allow. */
export async function allowedMethods(
  github: Github,
  repository: string,
  branch: string,
): Promise<MergeMethod[]> {
  const [{ methods }, ...all] = await Promise.all([
    readRepository(github, repository),
    readRulesets(github, repository, branch).catch(unlessHidden),
    readProtection(github, repository, branch).catch(unlessHidden),
  ]);
  return methods.filter((method) => all.every((rules) => allows(rules, method)));
}

/** GitHub signs the merges and squashes that it makes, and cannot sign commits that it rebases. */
const allows = ({ linear, signed, lists }: Rules, method: MergeMethod): boolean =>
  !(linear && method === 'merge') &&
  !(signed && method === 'rebase') &&
  lists.every((list) => list.includes(method));

async function readRulesets({ rest }: Github, repository: string, branch: string): Promise<Rules> {
  const route = 'GET /repos/{owner}/{repo}/rules/branches/{branch}';
  const rules = await rest.paginate(route, { ...at(repository), branch, per_page: PER_PAGE });
  return {
    linear: rules.some(({ type }) => type === 'required_linear_history'),
    signed: rules.some(({ type }) => type === 'required_signatures'),
    lists: rules.flatMap((rule) => {
      const list = rule.type === 'pull_request' && rule.parameters?.allowed_merge_methods;
      return list ? [list] : [];
    }),
  };
}

async function readProtection(github: Github, repository: string, branch: string): Promise<Rules> {
  const variables = { ...at(repository), ref: `refs/heads/${branch}` };
  const data = await github.graphql<{ repository: { ref: Protected | null } }>(PROTECTION, variables);
  const rule = data.repository.ref?.refUpdateRule;
  return rule ? { linear: rule.requiresLinearHistory, signed: rule.requiresSignatures, lists: [] } : NO_RULES;
}

/** A plan or a server that has no such rules refuses the question. */
function unlessHidden(error: unknown): Rules {
  if (isFault(error, 'refused', 'missing')) return NO_RULES;
  throw error;
}
