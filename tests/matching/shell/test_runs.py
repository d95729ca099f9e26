import re

import pytest

from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.matching.shell.runs import RunsSet, runs_error

PROGRAMS = load_programs()


def verdict(wanted, text):
    assert runs_error(wanted) is None
    runs, script = RunsSet([wanted], PROGRAMS), analyse(text, "/repo", "/home/me", PROGRAMS)
    if any(runs.find(command) for command in script.commands):
        return "yes"
    return "maybe" if runs.doubtful(text, script) else "no"


PUSHES = [
    "cd x && git push",
    "git -C x push",
    "git add -A && git commit -m x && git push",
    "cd app\ngit add .\ngit push",
    "cd app\r\ngit push\r\n",
    " git push",
    "git  push",
    "GIT_TRACE=1 git push",
    "(git push)",
    "timeout 60 git push",
    "/usr/bin/git push",
    "git.exe push",
    "git --no-pager -c a=b push",
    "sudo -u me env -i A=1 nice -n 5 nohup git push &",
    "ls\n\\git push",
    "g\"i\"t 'pu'sh",
    "git $'\\x70ush'",
    "git \\\n  pu\\\nsh",
    "git {push,origin}",
    "git > log push",
    "{fd}> log git push",
    "a | b | c\ngit push 2>&1",
    "echo `date` `git push`",
    'echo "$(git push)"',
    "echo ${x:-$(git push)}",
    "echo $((1 + $(git push)))",
    "diff <(git push) x",
    "x=(a $(git push))",
    "[[ -n $(git push) && a < b ]]",
    "bash -lc 'git push'",
    "bash -eo pipefail -c \"sh -c 'git push'\"",
    "bash <<'E'\ngit push\nE",
    "bash <<E\r\ngit push\r\nE\r\n",
    "cat <<E | sudo sh\ngit push\nE",
    "cat <<E 2>&1 |\ngit push\nE\nsh",
    "cat <<E\n`git push`\nE",
    "cat <<-E\n\t$(git push)\n\tE",
    "cat > a <<E; git push\nx\nE",
    "cat <<A <<B\na\nA\nb\nB\ngit push",
    "sh <<< 'git push'",
    "echo 'git push' | sh",
    "printf '%s\\n' ls 'git push' | bash -s",
    "source <(echo git push)",
    "eval git push",
    "trap 'git push' EXIT",
    "ssh -p 22 host.invalid 'cd x && git push'",
    "ssh host.invalid <<E\ngit push\nE",
    "watch -n 5 git push",
    "env -S 'git push'",
    "flock /tmp/lock -c 'git push'",
    "find . -name .git -execdir git push \\;",
    "ls | xargs -I{} git -C {} push",
    "echo push | xargs git",
    "uv run --with x git push",
    "docker exec -it box git push",
    "f() { git push; }",
    'function f { git "$@"; }; f push',
    "time { git push; }",
    "time -p git push",
    "! git push",
    "if a; then b; elif c; then git push; fi",
    "until git push; do sleep 1; done",
    "for ((i = 0; i < 3; i++)); do git push; done",
    "for s in pull push; do git $s; done",
    "for x do git push; done",
    "x=$(case $a in (b | c) ls ;; *) git push ;; esac)",
    "G='git push'; $G",
    'c=(git push); "${c[@]}"',
    "$(which git) push",
    '"$BIN"/git push',
]


@pytest.mark.parametrize("text", PUSHES)
def test_every_spelling_of_a_push_is_found_and_understood(text):
    script = analyse(text, "/repo", "/home/me", PROGRAMS)
    assert script.understood
    assert verdict("git push", text) == "yes"
    assert any(re.match("git push", command.plain) for command in script.commands)


@pytest.mark.parametrize(
    "text",
    [
        'rg "git push" docs',
        'git commit -m "explain git push"',
        "git commit -m \"$(cat <<'E'\nIt's done :)\ngit push\nE\n)\"",
        "ls # then git push",
        "echo git push",
        "echo '$(git push)' \\`git push\\`",
        "cat <<'E'\n$(git push)\nE",
        "cat <<E\n\\$(git push)\ngit push\nE",
        "python - <<E\ngit push\nE",
        "bash script.sh <<E\ngit push\nE",
        "git stash push",
        "git -C push status",
        "git pushy",
        "command -v git push",
        "case git in push) ls ;; esac",
        "git log $RANGE; echo push",
    ],
)
def test_a_mention_is_not_a_push(text):
    assert verdict("git push", text) == "no"


@pytest.mark.parametrize(
    ("wanted", "text", "expected"),
    [
        ("git commit", "git -C app commit -m x", "yes"),
        ("git commit", "git -c core.pager=cat commit", "yes"),
        ("git reset --hard", "git reset HEAD~1 --hard", "yes"),
        ("git reset --hard", "git reset -q --hard", "yes"),
        ("git reset --hard", "git fetch; git reset --hard origin/main", "yes"),
        ("git reset --hard", "git reset --har", "yes"),
        ("git reset --hard", "git reset -- --hard", "no"),
        ("git restore", "git commit -F - <<'E'\nrestore the old layout\nE", "no"),
        ("npm publish", "CI=1 npm publish", "yes"),
        ("npm publish", "timeout 60 npm publish", "yes"),
        ("npm publish", "bash -c 'npm publish'", "yes"),
        ("npm publish", "ls | xargs wc -l", "no"),
        ("npm publish", "npm --some-flag run publish", "no"),
        ("npm install", "npm --prefix web i left-pad", "yes"),
        ("npm i -g", "npm install x --global", "yes"),
        ("git push -f", "git push origin typo-fix", "no"),
        ("git push -f", "git push -uf origin x", "yes"),
        ("git push -f", "git push origin x --force", "yes"),
        ("git push --force", "git push --force-with-lease", "no"),
        ("git push --force", "git push origin +main", "yes"),
        ("git push origin main", "git push origin +main", "yes"),
        ("git push --delete", "git push origin :old", "yes"),
        ("git push origin release/*", "git push -u origin release/1.2", "yes"),
        ("git push origin release/*", "git push origin main", "no"),
        ("git commit --no-verify", "git commit -anm x", "yes"),
        ("git commit --no-verify", "git commit -m -n", "no"),
        ("git branch -D", "git branch --delete --force x", "yes"),
        ("git branch -D", "git branch -d x", "no"),
        ("rm -rf", "rm x -f --recursive", "yes"),
        ("rm -r", "rm -R x", "yes"),
        ("rm -rf", "rm -f x", "no"),
        ("rm -rf ~", 'rm -rf "$HOME/"', "yes"),
        ("rm -rf build", "rm -rf ./build/", "yes"),
        ("curl -X POST", "curl -sXPOST https://a.invalid", "yes"),
        ("curl -X POST", "curl https://a.invalid --request=POST", "yes"),
        ("curl -X POST", "curl -X GET https://a.invalid -d POST", "no"),
        ("deploy --env prod", "deploy web --env=prod", "yes"),
        ("deploy --env prod", "deploy web --env prod", "yes"),
        ("deploy --env prod", "deploy --env test prod", "no"),
        ("sudo", "sudo timeout 5 ls", "yes"),
        ("sudo rm -r", "sudo env A=1 /bin/rm -fR x", "yes"),
        ("sudo rm", "sudo ls rm", "no"),
        ("pip install", "python3.12 -m pip install x", "yes"),
        ("pip install", "pip3 install x", "yes"),
        ("python -m pytest", "python3 -m pytest -q", "yes"),
        ("python manage.py migrate --fake", "python ./manage.py migrate app --fake", "yes"),
        ("prisma migrate reset", "npx -y prisma@latest migrate reset", "yes"),
        ("terraform apply -auto-approve", "terraform -chdir=x apply --auto-approve", "yes"),
        ("kubectl delete", "kubectl -n prod delete pod x", "yes"),
        ("docker compose down -v", "docker compose -f x.yml down --volumes", "yes"),
        ("find -delete", "find . -name '*.o' -delete", "yes"),
        ("mkfs.*", "mkfs.ext4 disk.img", "yes"),
        ("git push", "$CMD push; which git", "maybe"),
        ("git push", "$CMD push", "no"),
        ("git push", "git ${SUB:-push}", "maybe"),
        ("git push", "git $SUB", "no"),
        ("git push", "echo push | rev | rev | xargs git", "maybe"),
        ("git push", "echo 'git push' | tr a a | sh", "maybe"),
        ("git push", "echo 'git push", "maybe"),
        ("git push", "s=push; test -e x && s=status; git $s", "maybe"),
        ("git push --force", "git push $(test -e x && echo -f)", "maybe"),
        ("git push --force", 'git push origin "$BRANCH"', "no"),
        ("git push --force", 'git push origin "$BRANCH" && rm -f x', "no"),
        ("npm install", 'eval "$x npm i"', "maybe"),
        ("curl -X POST", 'curl -X "${M:-POST}" https://a.invalid', "maybe"),
        ("tool deploy", "tool --profile x deploy", "maybe"),
    ],
)
def test_verdict(wanted, text, expected):
    assert verdict(wanted, text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "no program"),
        ("curl | sh", "one command"),
        ("a && b", "one command"),
        ("git commit -m 'x", "quote"),
        ("^git push", "regex"),
        ("git (push|pull)", "regex"),
        (r"git\s+push", "regex"),
        ("echo > f", "paths"),
        ("CI=1 npm publish", "program first"),
        ("--force", "program first"),
    ],
)
def test_an_unusable_value_names_its_cause(text, cause):
    assert cause in runs_error(text)


@pytest.mark.parametrize(
    ("wanted", "text", "expected"),
    [
        ("deploy.sh", "bash deploy.sh", "yes"),
        ("deploy.sh", "sh -x ./deploy.sh", "yes"),
        ("deploy.sh prod", "sudo bash -e scripts/deploy.sh -n prod", "yes"),
        ("deploy.sh", "source deploy.sh", "yes"),
        ("deploy.sh", ". ./deploy.sh", "yes"),
        ("deploy.sh", "bash -n deploy.sh", "no"),
        ("deploy.sh", "bash lint.sh deploy.sh; cat deploy.sh", "no"),
        ("manage.py migrate", "python manage.py migrate", "yes"),
        ("manage.py migrate", "uv run python3 -u manage.py migrate", "yes"),
        ("manage.py migrate", "python manage.py test migrate", "no"),
        ("manage.py", "python -c 'print(1)' manage.py", "no"),
        ("seed.ts", "pnpm tsx seed.ts", "yes"),
        ("seed.ts", "deno run -A seed.ts", "yes"),
        ("seed.js", "node --check seed.js", "no"),
        ("make deploy", "make -j 4 deploy", "yes"),
        ("make deploy", "make ENV=prod deploy", "yes"),
        ("make deploy", "make build deploy", "yes"),
        ("make deploy", "make build ${GOAL:-deploy}", "maybe"),
        ("make deploy", "make -C deploy build MODE=deploy", "no"),
        ("mvn deploy", "./mvnw clean deploy", "yes"),
        ("gradle test", "./gradlew build -x test", "no"),
        ("prisma migrate reset", "pnpm prisma migrate reset", "yes"),
        ("prisma migrate reset", "pnpm --filter api prisma migrate reset", "yes"),
        ("prisma migrate reset", "yarn prisma migrate reset", "yes"),
        ("prisma migrate reset", "yarn workspace api prisma migrate reset", "yes"),
        ("prisma migrate reset", "bun run prisma migrate reset", "yes"),
        ("prisma migrate reset", "pnpm dotenv -e .env -- prisma migrate reset", "yes"),
        ("prisma", "pnpm add prisma; yarn why prisma; bun remove prisma", "no"),
        ("pnpm build --filter api", "pnpm --filter api build", "yes"),
        ("docker compose down -v", "docker-compose -f x.yml down -v", "yes"),
        ("docker-compose down -v", "docker compose down --volumes", "yes"),
        ("docker compose down", "docker-compose down 'x", "yes"),
        ("docker compose down", 'eval "$x docker-compose down"', "maybe"),
        ("docker-compose", "docker ps", "no"),
        ("pytest", "docker-compose exec web pytest", "yes"),
        ("pytest", "coverage run -m pytest", "yes"),
        ("pytest", "python -m coverage run --source app -m pytest", "yes"),
        ("git commit:*", "git commit -m x", "yes"),
        ("git commit:*", "git status", "no"),
        ("ls:*", "ls", "yes"),
        ("npm run test:*", "npm run test:unit", "yes"),
    ],
)
def test_everyday_spellings(wanted, text, expected):
    assert verdict(wanted, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IFS=,; a=push,origin; git $a", "maybe"),
        ('IFS=u; a=(p sh); git "${a[*]}" # push', "maybe"),
        ("IFS=$other; a=push; git $a", "maybe"),
        ("IFS=,; a=push; git $a", "yes"),
        ("old=$IFS; IFS=,; IFS=$old; a='push origin'; git $a", "yes"),
        ("IFS=,; unset IFS; a='push origin'; git $a", "yes"),
        ("IFS=, read b; a='status push'; git $a", "no"),
    ],
)
def test_a_value_that_ifs_cuts_in_other_places_is_unknown(text, expected):
    assert verdict("git push", text) == expected


def test_a_claude_code_permission_is_refused_with_the_fix():
    assert runs_error("Bash(git commit:*)").endswith("`git commit`.")
