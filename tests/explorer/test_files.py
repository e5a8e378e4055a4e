import gzip

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError
from liftlab.core.files import decode
from liftlab.explorer.tables import csv_text, for_excel

TEXT = "Zoë Müller\n€ “5” é\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_people_save_it(encoding, end, pack):
    assert decode("f", pack(TEXT.replace("\n", end).encode(encoding))).text == TEXT


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]), max_size=12))
@example("Yγ eΣ1cc\nd Xμc\neb γ")
@example("дd вг1\naa а")
def test_utf8_is_never_taken_for_something_else(text):
    assert decode("f", f"a {text}\n".encode()).text == f"a {text}\n"


def test_the_limit_holds_once_unzipped(monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_FILE_BYTES", "10000")
    with pytest.raises(LimitError, match="file-bytes"):
        decode("f.gz", gzip.compress(b"a" * 10**6))


@pytest.mark.parametrize("data", [gzip.compress(b"a b\n" * 99, mtime=0)[:-9], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match=r"^f: "):
        decode("f", data)


def test_a_spreadsheet_runs_nothing_and_keeps_numbers():
    row = ["=1+1", " @x", "-x", "+1+1", "-1.5e-3", -2, "a=b", "'=a", "'a"]
    assert csv_text([row]) == "'=1+1,' @x,'-x,'+1+1,-1.5e-3,-2,a=b,''=a,'a\r\n"


def test_excel_is_told_of_utf8_only_where_it_matters():
    assert (for_excel("a,1"), for_excel("μ,1")) == ("a,1", b"\xef\xbb\xbf\xce\xbc,1")
