/** Where GitHub reads no references: fenced code, code spans and comments, as pull request templates have. */
const UNREAD =
  /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|(`{1,2})[^`\n]+\2|<!--[\s\S]*?(?:-->|(?![\s\S]))/gm;

const KEYWORD = String.raw`(?<![\p{L}\p{N}])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_]{0,2}(?::[*_]{0,2}[ \t]*|[ \t]+)`;
const NAME = String.raw`[\w.-]+/[\w.-]+`;
const LINK = String.raw`(?:\[[^\]\n]{0,200}\]\(|<)?https?://[^/\s]+/(?<linked>${NAME})/issues/`;
const CLAIM = new RegExp(
  String.raw`${KEYWORD}[*_]{0,2}(?:${LINK}|(?<named>${NAME})?#|GH-)(?<number>\d+)(?![\p{L}\p{N}])`,
  'giu',
);

/**
 * The issues of `repository` that a pull request there claims to close. As on GitHub, each needs a keyword
 * of its own: "fixes #1, #2" only mentions the second.
 */
export function claimedIssues(pull: { title: string; body: string }, repository: string): number[] {
  const claims = [pull.title, pull.body].flatMap((text) => [...text.replace(UNREAD, '\n').matchAll(CLAIM)]);
  const numbers = claims
    .map(({ groups = {} }) => ({ of: groups.linked ?? groups.named ?? repository, number: groups.number }))
    .filter(({ of }) => of.toLowerCase() === repository.toLowerCase())
    .map(({ number }) => Number(number));
  return [...new Set(numbers)];
}
