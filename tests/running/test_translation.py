import re

import polib
from django.conf import settings

FOLDER = settings.LOCALE_PATHS[0] / "zh_Hans" / "LC_MESSAGES"


def test_every_text_has_its_chinese_with_the_same_placeholders():
    for entry in polib.pofile(FOLDER / "django.po"):
        assert entry.translated(), entry.msgid
        english, chinese = (re.findall(r"%(?:\(\w+\))?s", x) for x in (entry.msgid, entry.msgstr))
        assert sorted(english) == sorted(chinese), entry.msgid


def test_the_compiled_catalogue_is_up_to_date():
    source, compiled = polib.pofile(FOLDER / "django.po"), polib.mofile(str(FOLDER / "django.mo"))
    assert {x.msgid: x.msgstr for x in source} == {x.msgid: x.msgstr for x in compiled}
