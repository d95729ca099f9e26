import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from oncue.matching.conditions import Pattern
from oncue.matching.js_regex import regex_error
from oncue.matching.patterns import PatternSet

NODE = Path(__file__).parents[2] / ".hosts/node_modules/.bin/node"
ORACLE = r"""
const {sources, texts} = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(sources.map((source) => {
  const [lead, flags] = /^\(\?([ims]+)\)/.exec(source) ?? ["", ""];
  try {
    const regex = new RegExp(source.slice(lead.length), flags);
    return texts.flatMap((text, index) => (regex.test(text) ? [index] : []));
  } catch {
    return null;
  }
})));
"""
LETTERS = [*"aaabbbABkKsSiI _-1\n\r", *"éÉßſıİσςΣµ\u212a\u00a0\u2028\ufeff\x1c\x85\x01\x08٣😀😁{}]\\c", "\ud83d"]
ESCAPES = r"\s \S \w \W \d \D \b \B \n \r \1 \1 \2 \k<n> \k \8 \0 \01 \141 \x61 \x6 \u00e9 \ud83d \u{61} \cA \c \p{L}"
CLASSES = r"[ab] [^a] [a-z] [^A-Z] [] [^] [\s\S] [^\W] [\w-a] [\b] [\c1] [\c] [😀] [à-ÿ] [^\S\n] [a-] [\1] [ſ] [Kk]"
ATOMS = [*"aaaabbbbAkKsiéÉßσµ😀 -..^$]}", *ESCAPES.split(), *CLASSES.split()]
OPENERS = ["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?<n>", "(?i:", "(?-i:", "(?ms:", "(?s-m:"]
COUNTS = ["*", "+", "?", "*?", "+?", "??", "{2}", "{0}", "{1,2}", "{2,}", "{0,12}", "{9}", "{0,1500}", "{,2}"]
SCRAPS = [*"()[]{}|*+?\\^$-,<>=!:12abkcuiP", "(?", "(?<", "(?<n>", "(?<$é>", "\\k<n>", "{2,1}", "{1}", "(?i-", "\\d"]
AWKWARD = [
    r"a{1001}", r"^a{1000,}$", r"(?:a{40}){40}", r"a{99999999999}", r"a{0,99999999999}b", r"^(a*)*b\1$",
    r"^(?:(a)|b)*\1$", r"(a\1)", r"\1(a)", r"(?<=\1(a))b", r"(?<n>a)|(?<n>b)\k<n>", r"(?<n>a)(?<n>b)", r"\bé\b",
    r"(?:(?<n>a)|b)(?<n>b)", r"(?<\u0061>a)\k<a>", r"^.$", r"^..$", r"(?i)(é)\1", r"x|[Kk]", r"a|[Aa]", r"(?ii:a)",
    r"(?-:a)", r"(?i-:a)", r"(?=a)*", r"(?<=a)*", r"(?<n>a)[\k]", r"(?m)^b$", r"a$", r"\B", "",
]  # fmt: skip


def generated(rng, within=()):
    """Steers clear of two places where Node 24 breaks the standard, and oncue keeps to it.

    Node misses "A" with `(?i:x|[a-z])`, and accepts the doubled name in `(?<n>(?<n>a)|b)`.
    """
    parts = []
    for _ in range(rng.randint(1, 4 - len(within))):
        opener = rng.choice(OPENERS)
        nested = len(within) < 2 and rng.random() < 0.3 and not (opener == "(?<n>" and opener in within)
        atom = f"{opener}{generated(rng, (*within, opener))})" if nested else rng.choice(ATOMS)
        parts.append(atom + (rng.choice(COUNTS) if rng.random() < 0.3 else ""))
    branches = rng.random() < 0.2 and not {"(?i:", "(?-i:"} & set(within)
    return "".join(parts) + (f"|{generated(rng, within)}" if branches else "")


def disagreements(sources, texts):
    request = json.dumps({"sources": sources, "texts": texts})
    answer = subprocess.run([NODE, "-e", ORACLE], input=request, capture_output=True, text=True, check=True, env={})
    expected = dict(zip(sources, json.loads(answer.stdout), strict=True))
    wrong = [(source, "validity") for source, hits in expected.items() if (hits is None) != bool(regex_error(source))]
    valid = [source for source, hits in expected.items() if hits is not None and not regex_error(source)]
    for start in range(0, len(valid), 100):
        patterns = [Pattern("regex", source) for source in valid[start : start + 100]]
        matcher = PatternSet(patterns)
        for index, text in enumerate(texts):
            found = matcher.find(text)
            wrong += [(p.text, text) for p in patterns if (p in found.sure) != (index in expected[p.text])]
    return wrong


def sample_texts(rng):
    return ["".join(rng.choices(letters, k=rng.randint(0, 7))) for letters in [LETTERS] * 40 + ["aab"] * 20]


@pytest.mark.parametrize("seed", range(4))
def test_generated_regexes_agree_with_node(seed):
    rng = random.Random(seed)
    sources = [rng.choice(["", "", "", "(?i)", "(?m)", "(?is)"]) + generated(rng) for _ in range(1000)]
    assert disagreements(sources, sample_texts(rng)) == []


def test_jumbled_syntax_agrees_with_node():
    rng = random.Random(0)
    sources = ["".join(rng.choices(SCRAPS, k=rng.randint(1, 7))) for _ in range(4000)]
    assert disagreements(sources, ["", "a", "b{", "ab1", "k<n>", "\\c", "-,", "\x01\x02"]) == []


def test_awkward_regexes_agree_with_node():
    texts = ["", "a\n", "aab", "aba", "bb", "A", "\u212a", "😀", "éÉ", "aéa", "a\rb\u2028", "a" * 1000, "a" * 1600]
    assert disagreements([s for s in AWKWARD if s != r"^(a*)*b\1$"], texts) == []
    assert disagreements(AWKWARD, texts[:-2]) == []


def test_regexes_that_open_with_a_loop_agree_with_node():
    rng = random.Random(0)
    openings = ["", "", "^", r"\b", r"\B", "[A-Z]", r"\d+", r"\s*", "x", "(?<!1)"]
    loops = [r"\w+", r"\w*", r"\S{2,}", "[a-z]+?", r"(\w+)", ".*", r"\w+\W", r"\w+\d*"]
    sources = [f"{opening}{loop}{rest}" for opening in openings for loop in loops for rest in ("abab", "ab", r"aba\b")]
    texts = ["".join(rng.choices(["ab", "abab", *"aexE1 .é"], k=rng.randint(1, 6))) for _ in range(200)]
    assert disagreements(sources, texts) == []


def test_a_scoped_flag_covers_every_alternative():
    assert PatternSet([Pattern("regex", "(?i:x|[a-z])")]).find("A").sure


@pytest.mark.parametrize(
    ("source", "fix"),
    [("(", "Add `)`"), ("*.py", "`.*`"), ("(?P<n>a)", "(?<name>"), ("a(?i)b", "(?i:...)"), ("(" * 999, "Split")],
)
def test_an_error_names_the_fix(source, fix):
    assert fix in regex_error(source)


def test_checking_a_regex_loads_neither_library():
    code = (
        "import sys; from oncue.matching.js_regex import regex_error; regex_error('(?i)a(?=b)');"
        "print({'re2', 'regex'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
