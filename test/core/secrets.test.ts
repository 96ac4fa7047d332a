import { expect, test } from 'vitest';
import { isMaskedFormOf, MASK, maskProse, secretsPattern } from '../../src/core/secrets/mask.ts';
import { isSecret, secretsInFile, secretsOf } from '../../src/core/secrets/recognise.ts';

const names = (text) => text.split(/\s+/);

test.each(
  names(`PGPASSWORD STRIPE_SECRET_KEY SLACK_BOT_TOKEN MYSQL_PWD REDISCLI_AUTH SENTRY_DSN SECRET_KEY_BASE RAILS_MASTER_KEY
    DD_API_KEY SMTP_PASS DISCORD_WEBHOOK_URL JWT_SECRET TF_VAR_db_password clientSecret GPG_PASSPHRASE SSHPASS
    JWT_SIGNING_KEY COSMOS_PRIMARY_KEY STRIPE_API_KEY_LIVE DB_PASS_PROD OPENAI_API_KEY_2`),
)('%s is a secret by its name', (name) => expect(isSecret(name, 'anything')).toBe(true));

test.each(
  names(`PWD OLDPWD SSH_AUTH_SOCK XAUTHORITY GIT_ASKPASS GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 MAX_THINKING_TOKENS KEYMAP
    TOKENIZERS_PARALLELISM PASSWORD_STORE_DIR STRIPE_PUBLISHABLE_KEY OAUTH_TOKEN_URL GPG_KEY BYPASS_CACHE
    TOKEN_SCHEME ACCESS_TOKEN_EXPIRES_IN PASSWORD_RESET_URL`),
)('%s is none', (name) => expect(isSecret(name, 'anything')).toBe(false));

test.each([
  [true, 'redis://:swordfish@db/0'],
  [true, 'Server=db;Password=swordfish;'],
  [true, `ghp_${'a1'.repeat(18)}`],
  [false, 'postgres://app@localhost:5432/app'],
  [false, 'git@example.com:a/b.git'],
])('whether a value is a secret by its form is %s for %s', (wanted, value) =>
  expect(isSecret('ANY', value)).toBe(wanted),
);

test.each([
  ['TOKEN_FOR_BILLING', 'x7Kq2mZ9pL4w'],
  ['AWS_SECRET_ACCESS_KEY', '/m6Zx/K7MDabcDEF'],
  ['DB_PASSWORD', '$mAZx81kq'],
])('%s=%s is masked', (name, value) => expect(secretsOf(name, value)).toEqual([value]));

test('a password is masked by itself too, and ordinary words are not', () => {
  expect(secretsOf('URL', 'amqp://a:sword%40fish@host')).toEqual([
    'amqp://a:sword%40fish@host',
    'sword%40fish',
    'sword@fish',
  ]);
  expect(secretsOf('URL', 'postgres://postgres:postgres@localhost/a')).toEqual([]);
  expect(secretsOf('PGPASSWORD', 'postgres')).toEqual([]);
});

test.each([
  '\ufeff# Mine\r\nexport API_TOKEN="sword fish1" # old\r\nPORT=3000\r\n',
  "API_TOKEN = 'sword fish1'",
  'SMTP_PASSWORD=sword fish1 # mine\r\n',
  '{"name": "a", "auth": {"clientSecret": "sword fish1"}}',
  'db:\n  host: somewhere\n  password: "sword fish1"\n',
])('the secret of a file is found in %j', (text) => expect(secretsInFile(text)).toEqual(['sword fish1']));

test('a value is masked where a screen broke it, and only in prose', () => {
  const mask = (text) => text.replace(secretsPattern(['a.long(secret)value', 'swordfish']), MASK);
  expect(mask('is a.long(sec\n  ret)value, not aXlong(secret)value')).toBe(
    'is [masked], not aXlong(secret)value',
  );
  expect(maskProse({ unit: 'swordfish', report: { findings: ['a swordfish'] } }, mask)).toEqual({
    unit: 'swordfish',
    report: { findings: ['a [masked]'] },
  });
  expect([
    isMaskedFormOf('Use [masked]?', 'Use swordfish?'),
    isMaskedFormOf('Use [masked]?', 'Drop it?'),
  ]).toEqual([true, false]);
});

test("CI's log and a refused command are masked, and the paths and hosts in fields of those names are not", () => {
  const mask = (text) => text.replace(secretsPattern(['swordfish']), MASK);
  const data = (word) => ({
    seen: { failures: [{ name: 'test', log: `logged in with ${word}` }] },
    logs: [{ log: 'swordfish/check.log' }],
    refusals: [
      { what: 'command', name: `login --password ${word}` },
      { what: 'host', name: 'swordfish.example' },
    ],
  });
  expect(maskProse(data('swordfish'), mask)).toEqual(data(MASK));
});
