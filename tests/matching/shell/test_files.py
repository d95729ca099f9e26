import pytest

from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs

PROGRAMS = load_programs()


def touches(text):
    return analyse(text, "/repo", "/home/me", PROGRAMS).touches


def described(touch):
    kind = "tree" if touch.tree else touch.access
    return f"{kind}{'~' if touch.pattern else ':'}{touch.path.removeprefix('/repo/')}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd db && sed -n 1,20p a.sql", "read:db/a.sql"),
        ("cat > db/b.sql <<'E'\nselect 1\nE", "write:db/b.sql"),
        ('echo "see db/a.sql"', ""),
        ("git commit -m db/a.sql", ""),
        ("ls > /dev/null 2>&1", ""),
        ("wc -l < a >> b 2> c", "read:a write:b write:c"),
        ("cd a && ls > b", "write:a/b"),
        ("cd a > b", "write:b"),
        ("(cd a; cat x); cat y", "read:a/x read:y"),
        ("cd a | cat; cd b & cat x", "read:x"),
        ("pushd a; cat x; popd; cat y; cd b; cd -; cat z", "read:a/x read:y read:z"),
        ("if t; then cd a; else cd b; cat x; fi", "read:b/x"),
        ("while read l; do cd a; done < list", "read:list"),
        ("cat ~/a $HOME/b '~/c' $PWD/d ../e", "read:/home/me/a read:/home/me/b read:~/c read:d read:/e"),
        ("d=db; f=a; rm $d/$f.sql", "write:db/a.sql"),
        ("export d=db; (d=x); rm ${d}/a", "write:db/a"),
        ("touch a.{c,h} 'b{1,2}' f{1..2}", "write:a.c write:a.h write:b{1,2} write:f1 write:f2"),
        ('for f in a b/*.c; do rm "$f"; done', "write:a write~b/*.c"),
        ('f() { rm "$1"; }; f a', "write:a"),
        ("sh -c 'rm \"$1\"' _ a", "write:a"),
        ("cat '[id]'/*.ts 'a*'", "read~[[]id]/*.ts read:a*"),
        ("rm db/$name.sql", "write~db/*.sql"),
        ('rm "$unknown"', ""),
        ("rm -rf db", "tree:db"),
        ("mv a b/", "tree:a write:b tree:b/a"),
        ("cp x/a b c", "read:x/a read:b write:c write:c/a write:c/b"),
        ("cp -t c a", "read:a write:c write:c/a"),
        ("rsync -a --delete a/ b", "read:a tree:b"),
        ("scp a host.invalid:b", "read:a"),
        ("chmod -R go-w db", "tree:db"),
        ("chmod +x a; chmod -x b", "write:a write:b"),
        ("sed -i.bak -e s/a/b/ x y", "write:x write:y"),
        ("sed -i '' s/a/b/ x", "write:x"),
        ("sed -f edits x", "read:edits read:x"),
        ("perl -pi -e s/a/b/ x", "write:x"),
        ("awk -F, '{print $1}' x", "read:x"),
        ("awk -F= '{print $1}' x; cut -d= -f1 y", "read:x read:y"),
        ('d=$(mktemp -d); rm -r "$d"', "tree:/tmp/tmp.XXXXXXXXXX"),
        ("grep -A 3 a/b.c x", "read:x"),
        ("dd if=a of=b bs=1", "read:a write:b"),
        ("curl -o a -d @b https://x.invalid/c.txt", "write:a read:b"),
        ("tar czf a.tgz b; tar -xf c.tar -C d", "write:a.tgz read:b read:c.tar write:d"),
        ("git -C db rm -r old", "tree:db/old"),
        ("git checkout main; git checkout main -- db", "tree:db"),
        ("git clean -fd; git clean -n x", "tree:/repo"),
        ("git restore '*.sql'", "tree~**/*.sql"),
        ("npm run lint -- --fix a.ts", "read:a.ts"),
        ("git restore --staged a", "read:a"),
        ("find db -name '*.sql' -delete", "tree~db/**/*.sql"),
        ("find db -delete", "tree:db"),
        ("find db ! -name '*.sql' -delete", "tree:db"),
        ("find db -maxdepth 1 -name '*.sql' -exec rm {} +", "read:db write~db/*.sql"),
        ("find db -name '*.sql' -print0 | xargs -0 rm", "read:db write~db/**/*.sql"),
        ("find db -name '*.sql' | while read f; do rm \"$f\"; done", "read:db write~db/**/*.sql"),
        ('ls *.a *.b | while read f; do g=$f; rm "db/$g"; done', "read~*.a read~*.b write~db/*.a write~db/*.b"),
        ('a=(x); a+=(y z); rm "${a[@]}" "db/$a"', "write:x write:y write:z write:db/x"),
        ("f() { local d=a; declare -g e=b; }; d=c; e=c; f; rm $d $e", "write:c write:b"),
        ("pushd a; (popd; rm x); rm y; sh -c 'popd; rm z'", "write:x write:a/y write:a/z"),
        ("""a=('' x); rm "db/$a" "d${a[@]}\"""", "write:db write:d write:x"),
        ('a=(x y); a=z; rm "${a[@]}"', "write:z write:y"),
        ('a=(x y); a+=z; rm "${a[@]}"', "write:xz write:y"),
        ('a=(*.c); a=z; rm "${a[@]}"', "write:z write~*.c"),
        ('a=(x y); f() { local a=z; cat "${a[@]}" >&2; }; f; rm "${a[@]}"', "read:z read:y read:z write:x write:y"),
        ("e=; rm ${e:-~/a '*' *.c}", "write:/home/me/a write:* write~*.c"),
        (
            'find a b -name "*.c" | while read f; do sh -c "rm \'$f\'"; done',
            "read:a read:b write~a/**/*.c write~b/**/*.c",
        ),
        ('ls *.a *.b | while read f; do xargs rm <<< "$f"; done', "read~*.a read~*.b write~*.a write~*.b"),
        (
            'a=(); while read f; do a+=("$f"); done < <(ls *.a *.b); rm "${a[@]}"',
            "read~*.a read~*.b write~*.a write~*.b",
        ),
        ("f={a,b}; rm $f", "write:{a,b}"),
        (r"rm $'caf\303\251' $(printf '\xc3\xa0')", "write:café write:à"),
        ("tool build src/a b.txt --config=c.yml https://x.invalid/d", "read:c.yml read:src/a read:b.txt"),
        ("python -c 'print(1/2)'; python x.py", "read:x.py"),
        ("ssh host.invalid 'rm -r db'", ""),
    ],
)
def test_touches(text, expected):
    assert [described(touch) for touch in touches(text)] == expected.split()


@pytest.mark.parametrize(
    "text", [r"printf 'a b\0' | xargs -0 rm", """echo '"a b"' | xargs rm""", r"echo 'a\ b' | xargs rm"]
)
def test_xargs_keeps_a_name_with_a_space_whole(text):
    assert [touch.path for touch in touches(text)] == ["/repo/a b"]


def test_each_turn_of_a_long_loop_names_its_own_file():
    found = touches('for n in {1..300}; do rm "db/$n.sql"; done')
    assert [touch.path for touch in found] == [f"/repo/db/{n}.sql" for n in range(1, 301)]


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("cat > a <<'E'\n$x\nE", "$x\n"),
        ("x=1; cat <<E >> a\n$x $y\nE", "1 $y\n"),
        ("echo one two > a", "one two\n"),
        ("printf '%s\\n' one two > a", "one\ntwo\n"),
        ("echo one | sudo tee -a a", "one\n"),
        ("{ echo one; date; echo two; } > a", "one\ntwo\n"),
        ("echo one 2> a", ""),
        ("date > a", ""),
    ],
)
def test_added_text(text, added):
    assert [touch.added for touch in touches(text)] == [added]
