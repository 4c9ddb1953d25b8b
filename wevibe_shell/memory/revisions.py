"""Tells what became of each section when its page is imported again, so that old advice does not linger."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wevibe_shell.memory.markdown import split_section
from wevibe_shell.memory.model import Memory
from wevibe_shell.redact import redact
from wevibe_shell.text import digest, encodable


class Revision(NamedTuple):
    sections: list[Memory]  # each under the id that it had before, if it had one
    gone: list[str]  # the ids of those that the page has lost


def is_section(memory: Memory) -> bool:
    """What wv finds, and what a person has it remember, has a date."""
    return len(memory.files) == 1 and not memory.date and not memory.signature


def revised(sections: list[Memory], page: str, stored: Iterable[Memory]) -> Revision:
    """`stored` are the project's memories. A section is known by its text, or else its headings, or else its body."""
    files = (redact(encodable(page)),)
    earlier = [memory for memory in stored if memory.files == files and is_section(memory)]
    ids = {memory.text: memory.id for memory in earlier}
    texts = dict.fromkeys(section.text for section in sections)
    new = [text for text in texts if text not in ids]
    old = [text for text in ids if text not in texts]
    for part in (_headings, _body):
        before = _by_part(old, part)
        for shared, text in _by_part(new, part).items():
            if shared in before:
                ids[text] = ids.pop(before[shared])
        new = [text for text in new if text not in ids]
        old = [text for text in old if text in ids]

    taken = {memory.id for memory in earlier}
    now = []
    for section in sections:
        id = ids.get(section.text) or _free_id(section.id, taken)
        now.append(section._replace(id=id, files=files))
    return Revision(now, sorted(taken - {section.id for section in now}))


def _by_part(texts: list[str], part: Callable[[str], str]) -> dict[str, str]:
    """Of two sections that share the part, nothing says which is which."""
    groups = defaultdict(list)
    for text in texts:
        groups[part(text)].append(text)
    return {shared: group[0] for shared, group in groups.items() if shared and len(group) == 1}


def _headings(text: str) -> str:
    return "\n".join(split_section(text)[0])


def _body(text: str) -> str:
    return split_section(text)[1]


def _free_id(id: str, taken: set[str]) -> str:
    """An id comes from a section's first text, which another section may bring back."""
    while id in taken:
        id = digest(id)[:12]
    return id
