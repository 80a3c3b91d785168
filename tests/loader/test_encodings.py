"""Bytes to text: what is read in silence, and what is read with a word about its encoding."""

import pytest

from tests.support import load, problems, process, rows, write

WESTERN = [
    "Épée lost – “ouch”.",
    "Vous glissez à terre, très fâché.",
    "Du stürzt mit großer Mühe.",
    "El arma se rompió, daño 2.",
    "Você cai no chão, ação perdida.",
    "Du faller på ändan, vapnet går sönder.",
    "Turn 180°, and pay £5.",
]
OTHERS = {
    "cp1250": "Ślizgasz się, a broń się łamie.",
    "cp1251": "Вы падаете на землю.",
    "cp1253": "Γλιστράς και πέφτεις.",
    "cp1254": "Ayağın kayıyor, silahın kırıldı.",
    "shift_jis": "足を滑らせて転ぶ。",
}


def encoded(text, encoding):
    return f"d1;x\r\n1;{text}\r\n".encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_read_in_silence(encoding):
    for text in [*WESTERN, *OTHERS.values()]:
        table = load(encoded(text, encoding), "t.csv")
        assert rows(table) == {"1": text}
        assert table.warnings == ()


@pytest.mark.parametrize("text", WESTERN)
def test_windows_1252_is_read_rightly_and_named(text):
    table = load(encoded(text, "cp1252"), "t.csv")
    assert rows(table) == {"1": text}
    [warning] = table.warnings
    assert "read as cp1252" in warning.message


@pytest.mark.parametrize(("encoding", "text"), OTHERS.items())
def test_no_other_encoding_is_taken_in_silence_and_an_option_settles_it(encoding, text):
    [warning] = load(encoded(text, encoding), "t.csv").warnings
    assert "encoding=" in warning.message
    table = load(encoded(text, encoding), "t.csv", encoding=encoding)
    assert rows(table) == {"1": text}
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1250", OTHERS["cp1250"]), ("cp1254", OTHERS["cp1254"] + " Yere düşüyorsun.")],
)
def test_the_warning_names_the_right_encoding_if_only_as_the_next_to_try(encoding, text):
    [warning] = load(encoded(text, encoding), "t.csv").warnings
    assert encoding in warning.message


def test_the_prompt_warns_only_once():
    write(encoded(WESTERN[0], "cp1252"), "t.csv")
    run = process("play t.csv", stdin="1\n1\n")
    assert run.out.count(WESTERN[0]) == 2
    assert run.err.count("read as cp1252") == 1


def test_bytes_that_are_no_text():
    [problem] = problems(bytes(range(256)), "t.csv")
    assert "not text in any usual encoding" in problem.message
