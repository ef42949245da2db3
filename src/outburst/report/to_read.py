"""What a person must read, in full, and how to answer it."""

from outburst.language import HEADER, KEY, Message, Placeholder, Setting, say
from outburst.records.passages import RemarkToRead, ToRead
from outburst.report.document import Block, Bullets, Paragraph

# A code is given only under all that it confirms, so a longer list goes without one.
MOST_SHOWN = 200
CELLS_NAMED = 3
_TEXT = Placeholder("TEXT", "文字")


def to_read_blocks(to_read: ToRead | None) -> list[Block]:
    if to_read is None:
        return []
    remarks = to_read.remarks
    blocks: list[Block] = [
        Paragraph(
            say("Texts that hold the pass until you have read them: {count}.", count=len(remarks)), "amber"
        ),
        Bullets([_line(remark) for remark in remarks[:MOST_SHOWN]]),
    ]
    if len(remarks) > MOST_SHOWN:
        rest = say(
            "{count} more are not shown. Use {setting} to list them all.",
            count=len(remarks) - MOST_SHOWN,
            setting=Setting("json"),
        )
        return [*blocks, Paragraph(rest, "note")]
    if not all(remark.alarming for remark in remarks):
        together = say(
            "Those without ▲ take one confirmation. If none reports a danger, use {setting}.",
            setting=Setting("read", to_read.code),
        )
        blocks.append(Paragraph(together, "note"))
    if any(remark.alarming for remark in remarks):
        alone = say(
            "Each ▲ has a word of danger or looks like a reading, and needs its own answer. Use "
            "{harmless}, or {happened}. For a column of readings, use {mapped}.",
            harmless=Setting("harmless", _TEXT),
            happened=Setting("happened", _TEXT),
            mapped=Setting("map", KEY, of=HEADER),
        )
        blocks.append(Paragraph(alone, "note"))
    return blocks


def _line(remark: RemarkToRead) -> Message | str:
    text = "▲ " * remark.alarming + "".join(filter(str.isprintable, " ".join(remark.text.split())))
    cells = [*remark.cells[:CELLS_NAMED], *["…"] * (len(remark.cells) > CELLS_NAMED)]
    return say("{text} (in {cells})", text=text, cells=cells) if cells else text
