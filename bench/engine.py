"""Decisions through the bridge's pipe: tool results against a Node loop, shell commands, and the server's memory."""

import json
import random
import re
from pathlib import Path
from statistics import median, quantiles

from bench.workload import sandboxed_pi, shell_commands, word, write_mixed_rules
from tests.support.judging import Judge, shell
from tests.support.sandbox import HOSTS

TEXT_SIZE = 50_000
TEXTS = 200
SERVERS = 7  # oncue's time varies with whatever else uses the processor's cache


def run(corpus):
    tool_results(corpus)
    for count in (100, 10_000):
        shell_decisions(corpus, count)
    if corpus:
        pushes(corpus)


def through_the_pipe(box, requests, patterns=()):
    job = {"bridge": str(box.agent_dir / "extensions/oncue"), "requests": requests, "patterns": patterns}
    script = Path(__file__).with_name("pipe.mjs")
    done = box.run("node", script, box.write(box.root / "job.json", json.dumps(job)), check=True, timeout=600)
    return json.loads(done.stdout)


def unseen_texts(corpus):
    """What an agent reads: the corpus's Markdown files, then the documentation and source of the pinned Pi."""
    pi = HOSTS / "node_modules/@earendil-works"
    files = [*sorted(corpus.rglob("*.md*") if corpus else ()), *sorted(pi.rglob("*.md")), *sorted(pi.rglob("*.d.ts"))]
    whole = "".join(dict.fromkeys(file.read_text(errors="replace") for file in files if file.is_file()))
    return [whole[start : start + TEXT_SIZE] for start in range(0, len(whole) - TEXT_SIZE, TEXT_SIZE)][:TEXTS]


def result_patterns(texts, count):
    """Half literals, 35% plain regexes, 10% look-arounds, 5% with accents. One word in 20 is from the texts."""
    chance = random.Random(1)
    vocabulary = sorted(set(re.findall(r"\b[a-z]{6,12}\b", " ".join(texts))))
    shapes = [r"\b{}s?\b", r"{}[-_ ]\d+", r"(?:{}|{})\s+\w+", r"{}.{{0,20}}{}", r"[A-Z]\w+{}", r"{}: .*$", r"^\s*{}"]
    shapes += [r"(?<!no ){}", r"{}(?!\w)", r"\bé{}\b"]
    patterns = []
    for number in range(count):
        words = [chance.choice(vocabulary) if chance.random() < 0.05 else word(chance) for _ in range(2)]
        shape = shapes[number // 2 % len(shapes)]
        patterns.append({"regex": shape.format(*words)} if number % 2 else {"contains": words[0]})
    return patterns


def tool_results(corpus):
    texts = unseen_texts(corpus)
    patterns = result_patterns(texts, 1000)
    with sandboxed_pi() as pi:
        for number, pattern in enumerate(patterns):
            ((kind, text),) = pattern.items()
            pi.box.user_rule(f"rule-{number}", f"result:\n  {kind}: '{text}'\naction: annotate", f"Note {number}.")
        call = {"request": "tool_result", "tool": "bash", "input": {"command": "make"}, "call": "1", "failed": False}
        requests = [{**call, "result": text} for text in texts]
        runs = [through_the_pipe(pi.box, requests, patterns)["rows"] for _ in range(SERVERS)]
    rows = [row for run in runs for row in run[1:]]
    assert all(row["ourHits"] == row["theirHits"] for run in runs for row in run), "oncue and Node disagree."
    hits = sum(row["ourHits"] for row in rows) / len(rows)
    print(f"1,000 rules on {len(texts) - 1} unseen 50 KB results ({hits:.1f} hits each, the same as Node's):")
    print(f"  {compared(rows)}")
    ratios = sorted(ratio(run[1:]) for run in runs)
    print(f"  in each of {SERVERS} new servers: {', '.join(f'{one:.1f}x' for one in ratios)}")
    print(f"  the first 20, while RE2 still builds its automaton: {compared([r for run in runs for r in run[1:21]])}")
    print(f"  the very first, compiling included: {compared([run[0] for run in runs])}")


def ratio(rows):
    return median(row["theirs"] for row in rows) / median(row["ours"] for row in rows)


def compared(rows):
    ours, theirs = (median(row[side] for row in rows) for side in ("ours", "theirs"))
    return f"oncue {ours:.2f} ms, Node loop {theirs:.1f} ms: {ratio(rows):.1f}x"


def shell_decisions(corpus, count):
    requests = [{"request": "tool_call", "tool": "bash", "input": {"command": text}} for text in shell_commands(corpus)]
    with sandboxed_pi() as pi:
        write_mixed_rules(pi.box, count)
        result = through_the_pipe(pi.box, requests)
    times = [row["ours"] for row in result["rows"]]
    print(
        f"{count:,} rules on {len(times):,} shell commands: median {median(times):.2f} ms, "
        f"99th percentile {quantiles(times, n=100)[98]:.1f} ms, first {times[0]:.0f} ms, "
        f"peak memory {result['peakMegabytes']:.0f} MB"
    )


def pushes(corpus):
    with sandboxed_pi() as pi:
        pi.box.user_rule("runs", "runs: git push\naction: confirm")
        pi.box.user_rule("regex", "tool: bash\ncommand: {regex: ['^git push']}\naction: confirm")
        judge = Judge(pi.box)
        fired = {text: judge.fired(shell(text)) for text in shell_commands(corpus)}
    caught = {name: sum(name in names for names in fired.values()) for name in ("runs", "regex")}
    plain = sum(text.startswith("git push") for text in fired)
    print(f"Pushes caught: `runs: git push` {caught['runs']}, `^git push` {caught['regex']} ({plain} on the raw text)")
    loaded = list((corpus / "nma").glob("*.md"))
    with sandboxed_pi() as pi:
        for file in loaded:
            pi.box.write(f".pi/context/{file.name}", file.read_bytes())
        report = json.loads(pi.box.oncue("check", "--json").stdout)
    print(f"Rules for No More Agents Dot MD that load: {len(report['rules'])} of {len(loaded)}")
