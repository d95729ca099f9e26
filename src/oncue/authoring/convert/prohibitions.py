"""What a text forbids, and whether a rule would say so before it is done."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oncue.authoring.convert.commands import CODE_SPAN
from oncue.authoring.convert.outline import Passage
from oncue.authoring.convert.triggers import Finder, Triggers
from oncue.authoring.convert.vocabulary import vocabulary

# It ends at a stop or at the next item of a list, but not inside a code span.
_SENTENCE = re.compile(r"(?:`[^`\n]{1,300}`|[^.!?;。；\n]|[.!?;](?![*_]{0,3}(?:\s|$))|\n(?![ \t]*+[-*+|>\d\n]))++")
# An order, unlike "the cache is never cleared" and "to avoid a race".
_FORBIDS = re.compile(
    r"(?:^[\W\d]*+|[:,(—–*|]\W{0,8}|\s-\s|\b(?i:you|and|but|so|please|should|must|always)\s)"
    r"(?i:never|do not|don['’]t|(?P<mild>avoid|refrain from))\b"
    r"|(?i:\b(?:must not|(?:must|should)n['’]t|should not|you (?:may not|cannot|can['’]t)|forbidden|prohibited"
    r"|not (?:allowed|permitted)|off[- ]limits|under no circumstances?|on no account)\b)"
    r"|\b(?:NEVER|DO NOT|Do NOT|DON'T)\b|禁止|不要|不得|严禁|切勿|しないこと|してはいけ"
    r"|(?P<gate>(?i:\b(?:ask|confirm|check with|approval|permission|confirmation)(?: \w+){0,4} before\b))"
)
_LIST_OF_BANS = re.compile(r"(?i)\W*+(?:forbidden|prohibited|banned|禁止|(?:never|don['’]?ts?)\W*$)")
_ITEM = re.compile(r"(?m)^[ \t]*+[-*+][ \t]")
_ASIDE = re.compile(r"(?i)\s[-–]+\s|—|\s\(|,\s*(?:use|run|prefer|always)\b|\b(?:instead|because|since)\b|$")
_ALSO = re.compile(r"(?i)[\s(—–-]*+(?:or|nor)\b")

# Only a command or a change can be held. A file that is read, or a reply, cannot be taken back.
_UNHELD = re.compile(r"(?i)\b(?:read|print|delete|secrets?|credentials?|production)\b|删除|密钥")
_ACT = re.compile(r"(?i)\b(?:n?or|and)\b|((?:`[^`\n]{1,300}`|(?!\b(?:n?or|and)\b)[^,、或])++)")
_FILLER = re.compile(r"(?i)(?:[\s:*_-]|(?:you|should|may|to|ever|manually|directly|just)\b|手动|直接)*+")
_VERB = re.compile(
    r"(?i)(?P<run>(?:run|running|execut(?:e|ing))\b|运行|执行)|(?P<use>us(?:e|ing)\b|使用)"
    r"|(?P<change>(?:(?:hand-)?edit|modify|(?:chang|updat|creat|(?:over|re)?writ)e?|add|alter)(?:ing)?\b|修改|编辑)"
)
_OBJECT = re.compile(
    r"(?i)(?:[\s:*_-]|(?:the|an?|any(?:thing)?|new|existing|generated|files?|code|in|inside|under|to|by hand)\b)*+"
    r"(`[^`]+`|\S+)"
)


class Prohibition(NamedTuple):
    before: str  # in its sentence
    act: str
    aside: str  # a reason, an alternative or a condition, set off from the act
    following: str  # the next sentence
    is_firm: bool  # "never", not "avoid"


def covering(passage: Passage, finder: Finder) -> list[Triggers] | None:
    """The triggers to add so that a hold delivers each prohibition before the act. None if that is in doubt."""
    added = []
    for found in prohibitions(passage):
        text = found.act + found.aside if _ALSO.match(found.aside) else found.act
        holds = list(_holds(text, finder))
        if _UNHELD.search(CODE_SPAN.sub("", text)) or not holds or not all(hold.on_calls for hold in holds):
            return None
        added += holds
    return added


def _holds(text: str, finder: Finder) -> Iterator[Triggers]:
    """One for each of the acts that "or" joins, which is empty unless the act is a command or a change to a file."""
    kind: str | None = "use"
    for act in (_FILLER.sub("", act, count=1) for act in _ACT.findall(text) if re.search(r"\w", act)):
        if verb := _VERB.match(act):
            kind, act = verb.lastgroup, act[verb.end() :]
        target = found[1] if (found := _OBJECT.match(act)) else ""
        if kind == "change" and (files := finder.files.named_in(target)):
            yield Triggers(writes=tuple(files))
        elif kind != "change" and (span := CODE_SPAN.fullmatch(target)):
            yield Triggers(runs=tuple(filter(None, [finder.commands.exactly(span[1], kind == "run")])))
        else:
            kind = kind if verb else None
            yield Triggers(runs=() if verb or "`" in target else tuple(vocabulary().actions_in(target)))


def prohibitions(passage: Passage) -> Iterator[Prohibition]:
    # "Never:" forbids each item of the list below it, and so does a heading such as "Forbidden".
    is_listing = any(_LIST_OF_BANS.match(heading.title) for heading in passage.trail[-1:])
    lead = Prohibition("", "", "", "", True) if is_listing else None
    sentences = _SENTENCE.findall(passage.prose)
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        marks = list(_FORBIDS.finditer(sentence))
        starts = [*(mark.start() for mark in marks), len(sentence)]
        opening = sentence[: starts[0]]
        if lead and (item := _ITEM.match(opening)) and re.search(r"\w", opening):
            yield _parted(lead._replace(following=following), lead.act + opening[item.end() :])
        for mark, end in zip(marks, starts[1:], strict=True):
            rest = sentence[mark.end() : end]
            found = Prohibition(opening, rest, "", following, not (mark["mild"] or mark["gate"]))
            if rest.rstrip("* \n").endswith(":") and _ITEM.match(following):
                lead = found
            elif re.search(r"\w", rest):
                yield _parted(found, rest)
            else:
                # "... is forbidden" comes after what it forbids.
                yield _parted(found._replace(before=""), sentence[:end] if mark is marks[0] else "")


def _parted(found: Prohibition, text: str) -> Prohibition:
    cut = next(_ASIDE.finditer(text)).start()
    return found._replace(act=text[:cut], aside=text[cut:])
