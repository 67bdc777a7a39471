"""The sentences that explain a finding. The tool words them, and this package only arranges them.

A record lists them under `notes`, each with a pointer to the stack that it leads up to. Version 0.1.0 of the tool wrote
them only into `text`, so for its reports they are recovered from there.
"""

import os
import re
from typing import NamedTuple

from .records import FindingRecord, Note, Stacks

# The lines of a stack in `text`, as in "   at 0x1091B2: main (a.c:3)" and "   by train.py:7 in step: x = f()".
_FRAME_LINE = re.compile(r"   (?:at|by) (?:0x([0-9A-F]+):|(.*?:\d+) in )")


class Step(NamedTuple):
    """A sentence, and the stacks of the event that it tells of. They are empty if it tells of no place."""

    title: str
    stacks: Stacks


def explanation(record: FindingRecord) -> list[Step]:
    """The sentences after the message, in the order of the log."""
    events = _events(record)
    notes = record["notes"] if "notes" in record else _notes_in_text(record.get("text", ""), events)
    if "notes" not in record and not any("at" in note for note in notes):
        # No sentence leads to a stack, so the record's own keys have to stand for them.
        names = {f"/history/{at}": event.get("event", "") for at, event in enumerate(record.get("history", []))}
        notes += [{"text": names.get(at, os.path.basename(at)).capitalize(), "at": at} for at in events]
    return [Step(note.get("text", ""), events.get(note.get("at", ""), {})) for note in notes]


def _events(record: FindingRecord) -> dict[str, Stacks]:
    """Whatever has a stack, other than the use: oldest first, by its JSON Pointer."""
    origin = record.get("origin", {})
    events: dict[str, Stacks] = {"/origin": origin, "/origin/freed": origin.get("freed", {})}
    events["/origin/lifetime"] = origin.get("lifetime", {})
    events |= {f"/history/{at}": event for at, event in enumerate(record.get("history", []))}
    return {at: event for at, event in events.items() if event.get("stack") or event.get("python_stack")}


def _notes_in_text(text: str, events: dict[str, Stacks]) -> list[Note]:
    """In the text, a sentence is indented by one space, and some frames of its event follow it."""
    sentences: list[tuple[str, set[int | str]]] = []
    for line in text.split("\n"):
        if frame := _FRAME_LINE.match(line):
            if sentences:
                sentences[-1][1].add(int(frame[1], 16) if frame[1] else frame[2])
        elif re.match(r" (?! |During the test )", line):
            sentences.append((line[1:], set()))

    notes: list[Note] = []
    later = list(events)  # the sentences are in the events' order, but not every event has one
    for sentence, shown in sentences[1:]:
        notes.append({"text": sentence})
        if at := next((at for at in later if shown and shown <= _frame_keys(events[at])), None):
            notes[-1]["at"] = at
            del later[: later.index(at) + 1]
    return notes


def _frame_keys(event: Stacks) -> set[int | str]:
    """How the text identifies each frame: a native one by its address, and a Python one by its file and line."""
    addresses = (frame.get("address", "0x0") for frame in event.get("stack", []))
    keys: set[int | str] = {int(address, 16) for address in addresses if re.fullmatch("0x[0-9a-fA-F]+", address)}
    return keys | {f"{os.path.basename(f.get('file', ''))}:{f.get('line', 0)}" for f in event.get("python_stack", [])}
