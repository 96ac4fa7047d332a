// What looks like a secret: by its name, or by its form.

/** Forms that are a credential wherever they stand. */
export const TOKENS = new RegExp(
  [
    '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[\\s+"\']|\\\\n|[\\w-]+: .*\\n)*[A-Za-z0-9+/]{20}[\\w+/=\\s\\\\]*(?:-----END [A-Z ]+-----)?',
    '\\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\\w{50,}|gl(?:pat|dt|rt)-[\\w-]{20,})',
    '\\b(?:AKIA|ASIA)(?!\\w*EXAMPLE)[A-Z0-9]{16}\\b|\\bAIza[\\w-]{35}|\\bya29\\.[\\w-]{40,}',
    '\\bsk-(?:ant|proj|svcacct|admin|or)-[\\w-]{24,}|\\bsk-[A-Za-z0-9]{32,}|\\b(?:hf|gsk)_[A-Za-z0-9]{32,}',
    '\\b[sr]k_live_[A-Za-z0-9]{16,}|\\bwhsec_[A-Za-z0-9]{24,}|\\bshp(?:at|ss|ca)_[a-f0-9]{32}',
    '\\bxox[abeprs]-\\d+-[\\w-]{16,}|\\bxapp-\\d-[\\w-]{20,}|/services/T[A-Z0-9]{8,}/B[A-Z0-9]{8,}/[A-Za-z0-9]{24}',
    '\\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\\w-]{40,}|dckr_pat_[\\w-]{24,}|do[opr]_v1_[a-f0-9]{64})',
    '\\b(?:SG\\.[\\w-]{22}\\.[\\w-]{43}|hv[sb]\\.[\\w-]{24,}|lin_api_\\w{32,}|AGE-SECRET-KEY-1[A-Z0-9]{50,})',
  ].join('|'),
  'g',
);

/** A name that ends so, or so and with a stage or a number, is a secret's. */
const NAMES =
  /((SECRETS?|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|WEBHOOK(_UR[LI])?)|_(KEY|PASS|PWD|PW|PAT|AUTH|DSN|COOKIE|SALT)|^(PASS|SSHPASS|DSN))(_(\d+|PROD\w*|LIVE|TEST|DEV|STAG\w+|LOCAL|OLD|NEW|BASE|JSON|BASE64|B64))*$/;
/** These are meant to be seen. */
const NOT_NAMES = /(PUBLIC|PUBLISHABLE|GPG|SORT|CACHE)_KEY$|^(NEXT_PUBLIC|GIT_CONFIG_KEY)_/;
/** With such a word further in, the name may only say how a secret is used, and the value has to tell. */
const NEAR_NAMES =
  /(SECRET|TOKEN|PASSWORD|CREDENTIALS?|_KEY|_PASS)_(?!(.*_)?(ID|FILE|PATH|DIR|NAME|UR[LI]|ARN)$)/;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+=.-][\w+/=.-]{11,}$/i;
const SWITCHES = /^(|0|1|true|false|yes|no|on|off)$/i;
const PASSWORD_IN = /:\/\/[^\s/:@]*:([^\s/@]+)@|(?:^|[;?&\s])(?:password|pwd)=([^;&\s]+)/i;
const JWT = /^(Bearer )?eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}$/;

export function isSecret(name: string, value: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  const isNamed =
    !NOT_NAMES.test(words) &&
    (NAMES.test(words) ? !SWITCHES.test(value) : NEAR_NAMES.test(words) && RANDOM.test(value));
  return isNamed || PASSWORD_IN.test(value) || JWT.test(value) || value.search(TOKENS) >= 0;
}

/** To mask these would hide ordinary words, and no secret. */
const PLAIN =
  /^(.{0,5}|postgres(ql)?|mysql|password|secret|changeme|example|testing|development|localhost)$/i;
/** Nor is a variable's name one, or a path. */
const POINTER = /^(\$\{\w+\}|\$[A-Z_]+|[~.]?\/([a-z0-9_./-]+|\S+\.[a-z]{2,4}))$/;

/** What to mask of a variable or a setting: its value, each line of it, and a password within it. */
export function secretsOf(name: string, value: string): string[] {
  if (!isSecret(name, value)) return [];
  const [, inUrl, inList] = PASSWORD_IN.exec(value) ?? [];
  const password = inUrl ?? inList;
  if (password && PLAIN.test(password) && password.length > 5) return [];
  const lines = value.split(/\r?\n|\\n/).filter((line) => line.length >= 16 && !line.startsWith('-----'));
  const decoded = password?.replace(/%([0-7][0-9a-f])/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return [...new Set([value, ...lines, password ?? '', decoded ?? ''])].filter(
    (each) => !PLAIN.test(each) && !POINTER.test(each),
  );
}

/** The secrets in a file of settings, be it a .env, JSON, YAML, TOML or INI, or one that holds only a key. */
export function secretsInFile(text: string): string[] {
  const pairs = text.matchAll(
    /([\w.-]{1,80})["']?[ \t]*[=:](?!\/\/)[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|([^\s{[](?:(?! #).)*))/g,
  );
  return [
    ...[...pairs].flatMap(([, name = '', ...values]) =>
      secretsOf(name, values.find((value) => value)?.trim() ?? ''),
    ),
    ...[...text.matchAll(TOKENS)].flatMap(([token]) => secretsOf('', token)),
    ...(/^[\w+/=.-]{20,}$/.test(text.trim()) && /\d/.test(text) ? [text.trim()] : []),
  ];
}
