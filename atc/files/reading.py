"""Reading a transcript from any of its formats."""

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError
from aviation_eval.tables.items import at_line, is_table, numbered_items
from aviation_eval.tables.reading import Upload, cell_text, numbered_lines

from ..ml.spans import Tagged
from .lines import Line
from .plain import Numbered, is_subtitles, read_plain, read_subtitles
from .tagged import is_bio, read_bio, spans_from_json

TEXT_COLUMN = {
    "text": ("transmission", "transcript", "message", "文本", "内容", "通话内容", "通话")
}
COLUMNS = {
    **TEXT_COLUMN,
    "speaker": ("role", "who", "说话人", "角色"),
    "time": ("start", "timestamp", "时间"),
    "label": ("labels", "spans", "entities"),
}


def read_pasted(text: str) -> list[Line]:
    return _read_lines(list(numbered_lines(text)))


def read_file(upload: Upload) -> list[Line]:
    if not is_table(upload):
        return _read_lines(list(upload.lines()), upload.suffix)
    lines = []
    for number, item in numbered_items(upload, COLUMNS, ["text"]):
        with at_line(number):
            tags = item.get("label") if upload.is_json else None
            speaker, time = (cell_text(item.get(name)).strip() for name in ("speaker", "time"))
            text = item["text"] if upload.is_json else item["text"].strip()
            lines.append(Line(text, speaker, time, None if tags is None else spans_from_json(tags)))
    return lines


def _read_lines(lines: Numbered, suffix: str = "") -> list[Line]:
    if suffix in (".srt", ".vtt") or is_subtitles(lines):
        return read_subtitles(lines)
    if suffix in (".bio", ".conll") or is_bio(lines):
        return read_bio(lines)
    return read_plain(lines)


def read_labelled(upload: Upload) -> list[Tagged]:
    lines = read_file(upload)
    if not lines or any(line.spans is None for line in lines):
        raise InputError(_("Every transmission needs its keywords: use doccano JSON Lines or BIO."))
    return [Tagged(line.text, line.spans or []) for line in lines]
