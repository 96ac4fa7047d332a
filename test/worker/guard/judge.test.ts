import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../../src/core/text.ts';
import { judgeCommand as judge } from '../../../src/worker/guard/judge.ts';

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
  rm -rf /etc/a; echo x > ../a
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
    eval 'a &'
    sh <<'EOF'⏎a &⏎EOF
    echo "$(nohup a)"
    tmux new-session -d -s x a
    screen -dmS x a
    docker compose -f a.yml up db -d
    docker run --name db -itd img
  `,
  'force-push': table`
    git push -f
    git push origin HEAD --force
    git push -uf origin HEAD
    git push --force-with-lease=a:b
    git push origin +HEAD
    git -c a=b --no-pager -C . push --mirror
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
};

test.each(EVERYDAY)('allows %j', (command) => expect(judge(command)).toEqual({ allowed: true }));

describe.each(Object.entries(REFUSED))('refuses, saying "%s"', (why, commands) => {
  test.each(commands)('%j', (command) => expect(judge(command).why).toContain(why));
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
  expect(judge(`${'for a in 1 2 3 4 5; do '.repeat(20)}ls${'; done'.repeat(20)}; nohup a`).allowed).toBe(
    false,
  );
});
