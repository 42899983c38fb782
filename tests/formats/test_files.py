import pytest

from otlearn.formats.files import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["a,bσ,1,0", "☞", "x,□,−1\n" * 3, "ˈtʰãː.ŋə\t" * 500, "# coding: cp1252\né"])
def test_unicode_is_never_taken_for_a_code_page(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_windows_1252():
    assert decode("é,ø,“x”".encode("cp1252"), "file") == "é,ø,“x”"
