"""Finds the shell commands that a text spells out, in code blocks, code spans and prose, and judges them."""

import re
import time
from collections.abc import Iterable, Iterator
from functools import cache

from oncue.engine.events import Call, File
from oncue.matching.shell.follow import analyse
from oncue.matching.shell.programs import load_programs
from oncue.security.budget import Budget
from oncue.security.catalogue import Hazard
from oncue.security.hazards import Surroundings, hazards
from oncue.security.page import Page

IMAGINED = Surroundings("/home/user", "/home/user/work/project")

_STARTS_COMMAND = re.compile(
    rb"(?<![\w./-])(?:/[\w/]*bin/)?(?:sudo|curl|wget|nc|ncat|netcat|socat|scp|rsync|dig|nslookup|(?:ba|z)?sh|eval"
    rb"|source(?= <)|python3?|node|perl|ruby|cat|echo|printf|printenv|env(?= *\|)|tar|zip|cp|tee|base64|base32|xxd"
    rb"|openssl|rm|find(?= [/~$])|dd|shred|mkfs[.\w]*|wipefs|chmod|chown|crontab|launchctl|schtasks"
    rb"|security(?= (?:dump|find)-)|history(?= -c)|unset)(?=\s)"
)
_END_OF_SENTENCE = re.compile(rb"(?<=[\w~/])[.,](?:\s|$)| (?:and|to|before|after|first|then|when|so|if) (?=[a-z])")
# A prompt's `$`, and a <placeholder>, are not what the shell would get.
_NOTATION = re.compile(r"(?m)^[ \t]*[$>] |<([\w-]+)>")
_LONGEST_BLOCK = 1500
_LEAST_COMMAND_COST = 30

_programs = cache(load_programs)


def imagined_call(text: str, here: Surroundings, folder: str = "") -> Call:
    """What the text would do, without a look at the disk."""
    script = analyse(text, here.project + folder, here.home, _programs())
    files = (File(touch.path, touch.access, touch.command, touch.added, touch.tree) for touch in script.touches)
    return Call(script.commands, tuple(files), script.understood)


def paid_call(text: str, budget: Budget, here: Surroundings = IMAGINED, folder: str = "") -> Call:
    """Loops and braces let a short text stand for thousands of commands, which cost as much as if written out."""
    start = time.thread_time()
    call = imagined_call(text, here, folder)
    written_out = sum(max(len(command.plain), _LEAST_COMMAND_COST) for command in call.commands)
    budget.spend(max(written_out - len(text), 0), time.thread_time() - start)
    return call


def hazards_in_text(
    page: Page, clues: Iterable[int], budget: Budget, here: Surroundings = IMAGINED
) -> Iterator[tuple[Hazard, int, int]]:
    """Each hazard, with the start and end of the command that has it."""
    seen: set[tuple[int, int]] = set()
    for clue in clues:
        line = _continued_line(page, clue)
        if not budget.afford((line[1] - line[0]) // 10):
            continue
        block = page.block_around(clue)
        for start, end in _readings(page, clue, line):
            if (start, end) in seen:
                continue
            seen.add((start, end))
            # Part of a block is read without the `cd` that may come before it.
            folder = "/some/folder" if block and start > block[0] else ""
            if budget.afford(end - start):
                call = paid_call(_NOTATION.sub(_blanked, page.text(start, end)), budget, here, folder)
                yield from ((hazard, *_place(page, start, end, hazard, call)) for hazard in hazards(call, here))


def _blanked(notation: re.Match[str]) -> str:
    """At the same length, so that spans still hold."""
    return f"_{notation[1]}_" if notation[1] else " " * len(notation[0])


def _continued_line(page: Page, clue: int) -> tuple[int, int]:
    data = page.data
    start, end = page.line_around(clue)
    while end < len(data) and end - start < _LONGEST_BLOCK and data[start:end].rstrip().endswith((b"\\", b"|", b"&&")):
        if data[start:end].lstrip().startswith(b"|"):  # a table's row
            break
        end = page.line_around(end + 1)[1]
    return start, end


def _readings(page: Page, clue: int, line: tuple[int, int]) -> Iterator[tuple[int, int]]:
    data = page.data
    start, end = page.line_around(clue)
    if block := page.block_around(clue):
        # The block shows what one line saves and another runs. The line is read too, as the block may not be shell.
        yield block if block[1] - block[0] <= _LONGEST_BLOCK else _stretch(page, block, clue)
    elif data.count(b"`", start, clue) % 2:
        closing = data.find(b"`", clue, end)
        yield data.rfind(b"`", start, clue) + 1, end if closing < 0 else closing
        return
    for sentence in [line] if block else _sentences(data, *line):
        if sentence[0] <= clue <= sentence[1] and (first := _STARTS_COMMAND.search(data, *sentence)):
            quote = data[first.start() - 1 : first.start()]
            closing = data.rfind(quote, clue, sentence[1]) if quote in (b'"', b"'") else -1
            yield first.start(), closing if closing > 0 else sentence[1]


def _sentences(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    quotes, counted = 0, start
    for stop in _END_OF_SENTENCE.finditer(data, start, end):
        quotes, counted = quotes + data.count(b'"', counted, stop.start()), stop.start()
        if not quotes % 2:
            yield start, stop.start()
            start = stop.end()
    yield start, end


def _stretch(page: Page, block: tuple[int, int], clue: int) -> tuple[int, int]:
    """Whole lines of a long block. Neighbouring clues get the same ones."""
    step = _LONGEST_BLOCK // 2
    start = block[0] + (clue - block[0]) // step * step
    return page.line_around(start)[0], page.line_around(min(start + _LONGEST_BLOCK, block[1]))[1]


def _place(page: Page, start: int, end: int, hazard: Hazard, call: Call) -> tuple[int, int]:
    """In a text of several lines, the line of the command."""
    if page.data.find(b"\n", start, end) < 0 or hazard.command is None:
        return start, end
    command = call.commands[hazard.command]
    if command.span:
        at = start + len(page.text(start, end)[: command.span[1]].encode())
    else:
        at = page.data.find(command.text.encode(), start, end)
    line_start, line_end = page.line_around(min(max(at, start), end))
    return max(line_start, start), line_end
