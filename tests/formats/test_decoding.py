"""Text in the encodings that people save in."""

import json

import pytest

from percorrect import formats
from percorrect.core.table import CUT_OFF

HEADER = "Model,Accuracy,Cost per task\n"


def cells(data: bytes, name: str = "a.csv") -> list[list[str]]:
    (table,) = formats.read_bytes(data, name)
    return [list(table.headers), *map(list, zip(*(column.texts() for column in table.columns), strict=True))]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "a,88.0 ± 1.2,–\nb,50.0 ± 2.0,0.2", "cp1252"),
        *((f"{HEADER}a,88%,{sign}1\nb,50%,{sign}2", "cp1252") for sign in "€£¥"),
        (HEADER + "Modèle A,88%,1", "cp1252"),
        ("Модель,Точность,Цена\na,88%,1", "cp1251"),
        ("模型,准确率,每题成本\na,88%,1", "gbk"),
        ("モデル,正解率,コスト\na,88%,1円", "shift_jis"),
        *((HEADER + "é,88%,€1", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
    ],
)
def test_short_files(text, encoding):
    assert cells(text.encode(encoding)) == [line.split(",") for line in text.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_can_come_late(encoding):
    text = HEADER + f"{'a' * 100},50%,1\n" * 20_000 + "Modèle,88%,€1\n"
    assert cells(text.encode(encoding))[-1] == ["Modèle", "88%", "€1"]


def test_a_log_cut_in_the_middle_of_a_character():
    line = json.dumps({"cost": 1, "model": "通义"}, ensure_ascii=False).encode()
    (table,) = formats.read_bytes(b"\n".join([line, line, line[:-3]]), "a.jsonl")
    assert table.columns[1].texts() == ["通义", "通义"]
    assert table.notes == (CUT_OFF,)


@pytest.mark.parametrize("sign", "€£¥")
@pytest.mark.parametrize(("header", "cost"), [("Cost ({})", "0.1"), ("Cost", "{}0.1"), ("Cost", "0.1 {}")])
def test_a_currency_sign_among_many_figures(sign, header, cost):
    header, cost = header.format(sign), cost.format(sign)
    text = f"Model,Accuracy,{header}\n" + "".join(f"gpt-{n},8{n % 10}%,{cost}\n" for n in range(40))
    assert [row[2] for row in cells(text.encode("cp1252"))[:2]] == [header, cost]


@pytest.mark.parametrize(("sign", "encoding"), [("€", "cp1251"), ("元", "gbk"), ("￥", "gbk"), ("円", "shift_jis")])
def test_a_currency_sign_is_all_that_shows_the_encoding(sign, encoding):
    assert cells(f"Model,Accuracy,Cost ({sign})\na,50%,1\n".encode(encoding))[0][2] == f"Cost ({sign})"
