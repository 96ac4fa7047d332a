import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../../src/core/text.ts';
import { judgeCommand } from '../../../src/worker/guard/judge.ts';
import { scratch } from '../../support/repo.ts';

const checkout = '/home/dev/app.panefleet/sweep/u-1';
const judge = (command, more = {}) =>
  judgeCommand({
    command,
    cwd: checkout,
    checkout,
    env: { HOME: '/home/dev' },
    ...more,
  });
const at = (dir, more = {}) => ({ cwd: dir, checkout: dir, ...more });

/** One command a line. `⏎` is a line break inside a command, and `§` a dollar sign. */
const table = (text) =>
  text.raw[0]
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('§', '$'));

const EVERYDAY = table`
  npm test 2>&1 | tail -50
  npm ci && npm run build || echo failed >&2
  make >/dev/null 2>&1; echo $? >/dev/stderr; echo hi >/dev/stdout
  npm test &> out.log; ls |& cat; exec 3>&-; echo 1>&2
  cat /etc/passwd ~/.gitconfig ../../other/file < /etc/hosts
  grep -rn "git push --force" . ; rg 'nohup|setsid' /usr/include
  git commit -m "Never git reset --hard & never rm -rf / > /etc/x"
  git commit -m "$(cat <<'EOF'⏎Drop nohup server &⏎⏎It's git push -f (really)⏎EOF⏎)"
  cat > notes.md <<EOF⏎rm -rf /etc⏎sleep 5 &⏎EOF
  cat > run.sh <<'EOF'⏎$(rm -rf /etc)⏎EOF
  python3 - <<'EOF'⏎print(1 & 2 > 3)⏎EOF
  echo 'a & b' "c > /etc/d" e\&f # git push -f &
  curl -s 'http://localhost:3000/?a=1&b=2' -o /dev/null -w '%{http_code}'
  echo $((3 & 1)); (( 2 > 1 )); [[ b > /a ]]; [ 1 -gt 0 ]
  awk '$1 > 3 { print > "/dev/stderr" }' file
  sed -i 's/a/b/' src/a.ts; sed -i '' '/^x/d' a; sed -i.bak -e '/x/d' a; sed -n '/a/,/b/p' /etc/hosts
  sed -i -E '/^import/d' a.ts; sed -Ei '/x/d' a; perl -pi -e 's/a/b/' a; perl -Mstrict -ne 'print' /etc/hosts
  cp /etc/hosts .; cp -r ../../x/y ./y; cp -t . /etc/hosts; cp a /tmp; cp a /tmp/; mv a /tmp/b
  ln -s /usr/bin/node bin/node; ln -sf ../../shared; ln -s ../lib src/lib
  rm -rf node_modules dist/* /tmp/build-1 "$(mktemp -d)"
  touch -r /etc/hosts stamp; chmod +x run.sh; chmod -x a; chmod 755 b; mkdir -p -m 700 a/{b,c} /tmp
  dd if=/dev/zero of=/tmp/blob bs=1k count=1; install -m 755 /bin/sh bin/sh
  tar czf /tmp/a.tgz -C /etc hosts; tar -xf /srv/a.tar; tar tf /srv/a.tar; unzip -l /srv/a.zip
  rsync -a /srv/data/ data/ --exclude /etc
  find . -name '*.orig' -delete; find /etc -name x -exec cat {} \; ; find /etc -exec cp {} . \;
  git ls-files | xargs sed -i 's/a/b/'; ls | xargs -I{} cp /etc/{} .
  cd src && touch ../a; cd .. && touch b
  (cd /etc && ls); touch a
  cd /etc | cat; touch a
  echo "$(cd /etc; pwd)" > a
  pushd /etc; ls; popd; touch a
  cd /etc; cd -; touch a
  cd /tmp && echo x > y
  cd "$SOMEWHERE" && touch a ../b
  if false; then cd /etc; fi; touch a
  cd src || cd /; touch a
  for d in a b; do cd $d; make > log; cd ..; done; touch c
  echo x > "$OUT"; echo x > $TMPDIR/y; echo x > "§{TMPDIR:-/tmp}/y"; echo x > "$PWD/y"; echo > "$(pwd)/z"
  touch '~/a' "~" \~/b ../u-1/c ../$NAME/d
  cd "$(git rev-parse --show-toplevel)" && touch a
  X=/etc; X=out; touch $X/a
  X=/etc true; touch $X/a
  diff <(sort a) <(sort b); ls | tee >(wc -l) log
  a & b & wait
  server & pid=$!; npm test; kill $pid; wait $pid
  for t in a b; do run $t & done; wait
  bash -c 'a & wait'; (a & wait)
  command -v nohup; which setsid; man nohup; nohup --help
  timeout 60 npm test; env CI=1 npm test; time make; sudo -l rm /etc/a
  bash -n <<< 'rm /etc/a'; bash scripts/build.sh -c 'rm /etc/a'
  wipe() { rm -rf /etc; }; echo defined
  f() { f; f; }; f
  docker run --rm -v /etc:/etc img ls -d /; docker compose up; docker ps
  git push; git push origin HEAD; git push -u origin panefleet/sweep/u-1; git push --follow-tags
  git push origin HEAD:refs/heads/panefleet/sweep/u-1; git push origin "$(git branch --show-current)"
  git push -o force; git push --dry-run origin main
  git fetch origin main; git merge main; git rebase origin/main; git pull --rebase origin main
  git rebase --onto main HEAD~2; git rebase -X theirs main; git rebase -i HEAD~3
  git fetch origin pull/7/head:pr-7; git fetch origin +refs/heads/main:refs/remotes/origin/main
  git reset --soft HEAD~1; git reset HEAD a; git reset -- --hard; git commit --amend; git stash; git clean -fd
  git checkout main -- a && git commit -m a; git checkout . && git add -f a; git checkout a.ts && git commit
  git checkout main && npm test; git checkout - && git commit -m a
  git branch -a; git branch --merged main; git branch backup; git branch -u origin/main; git log main..HEAD
  git -C /home/dev/app status; git -C ../u-2 diff; git -C /home/dev/app stash list; cd / && git log
  git config user.name Bot; git config --global --get user.name; git config --global user.name
  git worktree add /tmp/base main; git clone --depth 1 -b main /srv/a.git /tmp/a
  d=$(mktemp -d); cd "$d"; git init -b main; git commit -m a; git branch -M main
  gh pr view 1; gh pr create --title merge --body 'gh pr merge'; gh api repos/o/r/pulls/1/merge
  "$PANEFLEET" done --summary 'no more nohup &'
  echo "unclosed > /etc/a
  constructor; toString; touch ~constructor/../dev/app.panefleet/sweep/u-1/a
`;

const REFUSED = {
  'nobody wakes you': table`
    npm run dev &
    sleep 1 & echo started
    wait; a &
    a & wait; b &
    (a &); wait
    a & (wait)
    a & echo wait
    { a & }
    x=$(a &)
    if true; then a & fi
    bash -lc 'a &'
    sh -c 'a &'; wait
    nohup a > log 2>&1
    /usr/bin/setsid -f a
    env A=1 timeout -s KILL 5 nice -n 3 nohup a
    a & disown; wait
    coproc a
    tmux new-session -d -s x a
    screen -dmS x a
    docker compose -f a.yml up db -d
    docker run --name db -itd img
  `,
  'outside your working copy': table`
    echo x > /etc/a
    echo x >> ../u-2/a
    echo x 2> ../u-10
    echo x &> ~/a
    echo x >| "$HOME/a"
    echo x >& §{HOME}/a
    > /tmp/../etc/a
    echo x > /tmpfile
    { echo x; } > /etc/a
    cat <<EOF > /etc/a⏎x⏎EOF
    cat <<EOF⏎$(touch /etc/a)⏎EOF
    echo x | sudo tee -a /etc/a
    echo "$(rm /etc/a)"
    echo §{X:-$(rm /etc/a)}
    cat <(rm /etc/a)
    cp a /etc/
    cp -t /etc a
    cp --target-directory=/etc a
    mv /home/dev/app/a .
    rm -rf ..
    rm -rf ../*
    rm -rf /tmp
    rm -- a /etc/$X
    rm {a,/etc/b}
    \rm ~other/a
    sed -i s/a/b/ /etc/a
    sed -i '' -e s/a/b/ /etc/a
    sed --in-place=.bak s/a/b/ ../a
    perl -pi -e s/a/b/ /etc/a
    mkdir -p ~/.config/a
    ln -s a /usr/local/bin/a
    dd if=a of=/dev/sda
    install -d /opt/a b
    chmod -R 777 /srv
    chmod -x /srv/a
    curl -sSLo /opt/a localhost
    tar xzf a.tgz -C /opt
    unzip a.zip -d /opt
    find .. -name a -delete
    find /etc -exec rm {} +
    ls | xargs -I{} cp {} /etc/
    ls | xargs rm /etc/a
    cd .. && touch a
    cd; touch a
    cd /etc || exit 1⏎touch a
    (cd /etc && touch a)
    { cd /etc; }; touch a
    pushd /etc >/dev/null; touch a
    cd "$(dirname "$PWD")"; touch a
    env -C /etc touch a
    D=/etc; touch "$D/a"
    export D=~; sh -c 'touch $D/a'
    D=/etc sh -c 'touch $D/a'
    sh -c 'touch "$1"' _ /etc/a
    sh -c "cp $UNSET /etc/a"
    bash -euo pipefail -c "cd /etc; sh -c 'touch a'"
    eval 'cd /etc'; touch a
    bash <<'EOF'⏎touch /etc/a⏎EOF
    echo 'touch /etc/a' | sh
    for f in a /etc/b; do rm $f; done
    put() { touch "$1"; }; put /etc/a
    case x in x) rm /etc/a;; esac
    trap 'rm /etc/a' EXIT
    git -C /home/dev/app commit -am a
    cd ../u-2 && git checkout .
    git worktree remove ../u-2
    git clone /srv/a.git ~/a
  `,
  'force-push': table`
    git push -f
    git push origin HEAD --force
    git push -uf origin HEAD
    git push --force-with-lease=a:b
    git push origin +HEAD
    git -c a=b --no-pager -C . push --mirror
    C="git push -f"; $C
    git push -f⏎echo "unclosed
  `,
  'git restore': table`
    git reset --hard
    git fetch && git reset origin/main --hard
    command git "reset" '--hard' HEAD~1
  `,
  'merged after review': table`
    gh pr merge 7 --squash
    gh -R o/r pr merge --auto
    gh pr review 7 --approve
    gh api -X PUT repos/o/r/pulls/7/merge
  `,
  'git -c': ['git config --global user.name Bot'],
};

test.each(EVERYDAY)('allows %j', (command) => expect(judge(command)).toEqual({ allowed: true }));

describe.each(Object.entries(REFUSED))('refuses, saying "%s"', (why, commands) => {
  test.each(commands)('%j', (command) => expect(judge(command).why).toContain(why));
});

test.each([
  ['/tmp/a/app.panefleet/run/u-1', ['../u-2/x', '/tmp/a/app/x', '/tmp/*'], ['/tmp/x', '/tmp/b/x', 'x']],
  ['/tmp/app.panefleet/run/u-1', ['/tmp/app.panefleet/run/u-2', '/tmp/app/x'], ['/tmp/apple']],
  ['/tmp/copy', ['../other/x', '/tmp/home/.bashrc'], ['/tmp/x', '../copy/x']],
])('in %s, the neighbours are not scratch space', (dir, refused, allowed) => {
  const passes = (path) => judge(`rm -r ${path}`, at(dir, { env: { HOME: '/tmp/home' } })).allowed;
  expect([...refused, ...allowed].filter(passes)).toEqual(allowed);
});

test('TMPDIR is scratch space, even beside the working copy', () => {
  expect(judge('touch $TMPDIR/x', at('/tmp/a/copy', { env: { TMPDIR: '/tmp/a/tmp' } })).allowed).toBe(true);
  expect(judge('touch /scratch/x', { env: { TMPDIR: '/scratch/' } }).allowed).toBe(true);
});

test('links are followed, but removing one is no write to its target', () => {
  const dir = scratch();
  for (const name of ['copy', 'repo']) mkdirSync(join(dir, name));
  symlinkSync(join(dir, 'repo'), join(dir, 'copy/out'));
  symlinkSync(join(dir, 'copy'), join(dir, 'alias'));
  const allowed = (command) => judge(command, at(join(dir, 'alias'))).allowed;
  expect(['touch out/a', 'rm out', `touch ${dir}/copy/a`].map(allowed)).toEqual([false, true, true]);
  expect(existsSync(join(dir, 'copy/a'))).toBe(false);
});

const fragments = fc.constantFrom(...Object.values(REFUSED).flat(), ...EVERYDAY, ...'"\'`(){}$\\&|;<>\n');
const noise = fc.array(fc.oneof(fragments, fc.string()), { maxLength: 6 }).map((parts) => parts.join(' '));

test('any line gets a ruling, and any quoted text is only text', () => {
  fc.assert(
    fc.property(noise, (text) => {
      expect(judge(text).allowed).toBeTypeOf('boolean');
      expect(judge(`git commit -m ${shellQuote(text)}`)).toEqual({ allowed: true });
    }),
    { numRuns: 500 },
  );
});

test('deep nesting and nested loops come to an end', () => {
  expect(judge(`${'( '.repeat(20_000)}ls${' )'.repeat(20_000)}`).allowed).toBe(true);
  expect(judge(`${'for a in 1 2 3 4 5; do '.repeat(20)}ls${'; done'.repeat(20)}; rm /etc/a`).allowed).toBe(
    false,
  );
});
