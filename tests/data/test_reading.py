import gzip
import io
import re
import struct
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pytest import approx

import data
from data import cells, limits
from data.dates import time_of_day
from data.files.extents import extents


def read(text, **options):
    return data.read_table(text.encode(), "test.csv", **options)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("seed", range(150))
def test_a_table_reads_the_same_however_it_was_saved(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([4, 12, 150]))
    clean = pd.DataFrame(
        {
            "user id": [f"u{n}" for n in range(rows)],
            "arm": np.resize(["Contrôle", '$5 off, *now*; "ok"'], rows),
            "spend": np.append(0.25, rng.lognormal(5, 2, rows - 1).round(2)),
            "bought": rng.integers(0, 2, rows),
        }
    ).iloc[:, rng.permutation(4)]
    separator, newline = rng.choice([",", ";", "\t", "|", " "]), rng.choice(["\n", "\r\n", "\r"])
    style = rng.choice(["{:.2f}", "{:,.2f}", "€{:,.2f}"])
    swap = str.maketrans(".,", ",.") if separator in ";\t" and rng.random() < 0.5 else {}
    words = [("0", "1"), ("no", "yes"), ("FALSE", "TRUE")][rng.integers(3)]
    typed = clean.assign(
        spend=[style.format(v).translate(swap) for v in clean.spend],
        bought=[words[v] for v in clean.bought],
    )
    lines = typed.to_csv(index=False, sep=str(separator), lineterminator="\n").splitlines()
    if rng.random() < 0.5:
        lines.insert(int(rng.integers(1, rows)), rng.choice(["", separator * 3]))
    title = [[], ["Results", ""], ["Export of 2026-10-01", "By: team", ""]][
        rng.integers(3 if separator != " " else 2)
    ]
    content = newline.join([*title, *lines, ""]).encode(
        rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    )
    content = [content, gzip.compress(content), zipped({"a.csv": content})][rng.integers(3)]
    pd.testing.assert_frame_equal(data.read_table(content, "export"), clean)


@pytest.mark.parametrize("seed", range(100))
def test_a_damaged_file_gives_a_table_or_a_sentence(seed):
    rng, table = np.random.default_rng(seed), pd.DataFrame({"arm": ["A", "B"] * 5, "y": range(10)})
    text = table.to_csv(index=False).encode()
    whole = [
        text,
        gzip.compress(text),
        zipped({"a.csv": text}),
        table.to_parquet(),
        workbook({"s": [["arm", "y"], ["A", 1]]}),
    ][seed % 5]
    content = bytearray(whole[: rng.integers(1, len(whole))] if seed % 2 else whole)
    content[rng.integers(len(content))] = rng.integers(256)
    try:
        assert len(data.read_table(bytes(content), "damaged")) > 0
    except data.DataError as error:
        assert "damaged" in str(error) or "a.csv" in str(error) or "s has" in str(error)


@pytest.mark.parametrize("words", ["True,False", "TRUE,FALSE", "yes,no"])
def test_yes_and_no(words):
    assert read("arm,y\nA,{}\nB,{}\n".format(*words.split(","))).y.tolist() == [1, 0]


def test_numbers_as_people_type_them():
    assert read("arm;y\nA;1.234,50\nB;2,5\n").y.tolist() == [1234.5, 2.5]
    assert read("arm;y\nA;１２．５\nB;1\u00a0234.5\n").y.tolist() == [12.5, 1234.5]
    assert read("arm;y\nA;1.5\nB;1.234\n").y.tolist() == [1.5, 1.234]
    table = read('id,price,rate,y\n007,"$1,234.50",12%,NULL\n7,($3.00),0.5%,2\n')
    assert table.price.tolist() == [1234.5, -3]
    assert table.rate.tolist() == [0.12, 0.005]
    assert table.y.isna().tolist() == [True, False]
    assert table.id.tolist() == ["007", "7"]


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [("a;y\nA;1.234\nB;2\n", ",", 1234), ('a,y\nA,"1,234"\nB,2\n', ",", 1.234)],
)
def test_an_ambiguous_number_is_asked_about(text, mark, value):
    with pytest.raises(data.Unanswered, match=r"row 2.*decimal"):
        read(text)
    assert read(text, answers={"decimal": mark}).y[0] == value


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("oops", "not a number"),
        ("inf", "not finite"),
        ("€2.5", "another currency"),
        ('"2,5"', "decimal mark"),
    ],
)
def test_one_bad_cell_is_named(cell, cause):
    table = data.read_text(
        {"t.csv": ("Title\n\narm,y\n" + "A,$1.5\nB,$3.25\n" * 500 + f"\nB,{cell}").encode()}
    )
    with pytest.raises(
        data.DataError, match=r"“y”, row 1,005, holds “(oops|inf|€2.5|2,5)”"
    ) as error:
        data.numbers(table.y)
    assert cause in str(error.value) or cell == "inf"


def test_dates_short_rows_and_r():
    days = read("day;y\n30.07.2019;1\n1.08.2019;2\n").day
    assert (days[1] - days[0]).days == 2
    with pytest.raises(data.Unanswered, match="Which comes first"):
        read("day;y\n01.07.2019;1\n1.08.2019;2\n")
    assert read("day,y\n01/07/2019,1\n1/8/2019,2\n", answers={"dates": "month"}).day[1].day == 8
    assert read("arm,x,y\nA,1,2\nB,3\nA,5,6\n").y.tolist() == approx([2, np.nan, 6], nan_ok=True)
    table = read('"arm" "y"\n"1" "old page" 3.5\n"2" "new page" 4.25\n')
    assert (table.arm.tolist(), table.y.tolist()) == (["old page", "new page"], [3.5, 4.25])
    assert read("arm    y\nA     10\nlong   2\nA    300\n").y.tolist() == [10, 2, 300]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("arm,y\n", "no rows"),
        ('arm,note,y\nA,"12 inch,1\nB,x,2\nA,"big,3\nB,x,4\nA,x,5\nB,x,6\n', "row 2 opens"),
        ("A,1\nB,2\nA,3\n", "no row of column names"),
        ("arm,y\nA,1\nB,1,5\nA,2\nB,3\n", "row 3 has 3 cells"),
        ('arm,y\nA,1\nB,2\nA,3\nB,"2\nA,3\nB,4\n', "never closes"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(data.DataError, match=cause):
        read(text)


def test_one_column_of_decimal_commas_and_a_cell_that_spans_lines():
    assert read("y\n1,5\n2\n3,25\n").y.tolist() == [1.5, 2, 3.25]
    assert read('arm,note,y\nA,"a,\nb",1\nB,x,2\nA,x,3\n').y.tolist() == [1, 2, 3]


def test_another_encoding_can_be_named():
    table = data.read_table("组,值\n对照,1\n实验,2\n".encode("gbk"), "t.csv", encoding="gbk")
    assert table["组"].tolist() == ["对照", "实验"]


def test_workbooks_and_parquet():
    book = workbook(
        {"data": [["Report"], [], ["arm", "y"], [1, 1.234], [2, True]], "notes": [["Read me"]]}
    )
    with pytest.raises(data.Unanswered, match="Which one"):
        data.read_table(book, "t.xlsx")
    table = data.read_text({"t.xlsx": book}, answers={"part": "data"})
    assert (table.arm.tolist(), data.numbers(table.y).tolist()) == (["1", "2"], [1.234, 1])
    frame = pd.DataFrame({"id": pd.array([2**60 + 1, None], "Int64"), "y": [True, False]})
    pd.testing.assert_frame_equal(data.read_table(frame.to_parquet(), "t.parquet"), frame)


def test_input_past_a_limit_is_refused(monkeypatch):
    wide = pd.DataFrame([range(501)] * 2).add_prefix("c")
    stray = openpyxl.Workbook()
    stray.active["A1"], stray.active["Z1048576"] = "arm", 1
    stray.save(saved := io.BytesIO())
    for content, cause in (
        (gzip.compress(b"a,b\n" + b"1,2\n" * 5_100_000, 1), "5,000,000 rows"),
        (pd.DataFrame({"y": np.zeros(5_000_001, bool)}).to_parquet(), "5,000,000 rows"),
        (wide.to_csv(index=False).encode(), "500 columns"),
        (wide.to_parquet(), "500 columns"),
        (saved.getvalue(), "stray cells"),
        (bytes(limits.FILE_BYTES + 1), "200 MB"),
    ):
        with pytest.raises(data.DataError, match=cause):
            data.read_table(content, "big")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**6)
    for content in (gzip.compress(b"x" * 2 * 10**6), zipped({"a.csv": "x" * 2 * 10**6})):
        with pytest.raises(data.DataError, match="unpacked"):
            data.read_table(content, "big")


def parquet(columns, **options):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, compression="zstd", store_schema=False, **options)
    return content.getvalue()


def test_a_small_parquet_file_is_measured_by_its_decoded_size():
    codes = np.zeros(1_000_000, np.int32)
    content = parquet({"arm": codes, "note": pa.DictionaryArray.from_arrays(codes, ["x" * 2000])})
    with pytest.raises(data.DataError, match="1 GB unpacked"):
        data.read_table(content, "t.parquet")


def test_a_parquet_list_column_is_left_unread(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    columns = {"arm": ["A", "B"], "events": [[0] * 9000] * 2, "y": [1, 2]}
    for options in ({}, {"use_dictionary": False, "column_encoding": {"arm": "DELTA_BYTE_ARRAY"}}):
        table = data.read_table(parquet(columns, **options), "t.parquet")
        assert table.to_dict("list") == {"arm": ["A", "B"], "y": [1, 2]}


def test_a_workbooks_repeated_text_counts_once_for_each_cell(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    sheet = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 200))
    parts = {"xl/sharedStrings.xml": f"<si><t>{'x' * 2000}</t></si>", "[Content_Types].xml": ""}
    with pytest.raises(data.DataError, match="unpacked"):
        data.read_table(zipped(parts | {"xl/worksheets/sheet1.xml": sheet}), "t.xlsx")


def test_rows_from_a_column_in_pieces_are_those_that_pandas_gives():
    column = pd.concat([pd.Series(list(part), dtype="str") for part in ("abc", "d", "efg")])
    column, rows = column.set_axis(range(2, 9)).rename("name"), np.array([0, 2, 4, 6])
    pd.testing.assert_series_equal(cells.at_rows(column, rows), column.iloc[rows])


@pytest.mark.parametrize(
    ("header", "row", "encoding"),
    [
        (",".join(f"c{n}" for n in range(500)), "1," * 499 + "1", "utf-8"),
        ("\t".join(f"c{n}" for n in range(500)), "1\t" * 499 + "1", "utf-16-le"),
        (",".join(f"c{n}" for n in range(500)), "1,2", "utf-8"),
        ("arm,y" + "," * 498, "A,1" + "," * 498, "utf-8"),
    ],
    ids=["full", "utf-16", "short rows", "empty columns"],
)
def test_too_many_cells_are_refused_before_the_file_is_unpacked(header, row, encoding):
    thousand_rows = gzip.compress(f"{row}\n".encode(encoding) * 1000)
    content = gzip.compress(f"\ufeff{header}\n".encode(encoding)) + thousand_rows * 1000
    tracemalloc.start()
    with pytest.raises(data.DataError, match="100,000,000 cells"):
        data.read_table(content, "wide.csv.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_commas_and_spaces_within_a_cell_are_not_counted_as_cells(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 3000)
    assert read("arm,note,y\n" + 'A,"a, b, c, d e f",1\nB,g h i j k,2\n' * 500).shape == (1000, 3)


def edited_workbook(last_cell, edit):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["arm", "y"], ["A", 1], ["B", 2]):
        book.active.append(row)
    book.active[last_cell] = 7
    book.save(content)
    archive = zipfile.ZipFile(content)
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    return zipped(parts | {(sheet := "xl/worksheets/sheet1.xml"): edit(parts[sheet])})


@pytest.mark.parametrize(
    "edit",
    [
        lambda sheet: re.sub("<dimension[^>]*>", "", sheet),
        lambda sheet: re.sub(r'ref="A1:\w+"', 'ref="A1"', sheet),
        lambda sheet: re.sub(r'<c r="\w+"', "<c", sheet),
    ],
    ids=["no size", "a wrong size", "cells with no place"],
)
def test_a_stray_cell_is_found_whatever_the_sheet_declares(edit):
    with pytest.raises(data.DataError, match=r"row 1,048,576 .* stray cells"):
        data.read_table(edited_workbook("CV1048576", edit), "t.xlsx")
    assert data.read_table(edited_workbook("B3", edit), "t.xlsx").y.tolist() == [1, 7]


def test_a_far_cell_that_is_only_formatted_is_no_stray():
    def emptied(sheet):
        return re.sub(r'<c r="CV1048576".*?</c>', '<c r="CV1048576" s="0"/>', sheet)

    assert data.read_table(edited_workbook("CV1048576", emptied), "t.xlsx").y.tolist() == [1, 2]


def test_the_other_kinds_of_workbook_are_measured_too():
    spaces = "urn:oasis:names:tc:opendocument:xmlns"
    value, gap = '<t:table-cell o:value="1"/>', '<t:table-cell t:number-columns-repeated="89"/>'
    empty_rows = f'<t:table-row t:number-rows-repeated="1000000">{gap}</t:table-row>'
    ods = (
        f'<t:table xmlns:t="{spaces}:table:1.0" xmlns:o="{spaces}:office:1.0">{empty_rows}'
        f"<t:table-row>{gap}{value}{gap}</t:table-row>{empty_rows}</t:table>"
    )
    row, number = (
        b"\x00\x04" + struct.pack("<I", 10**6),
        b"\x05\x10" + struct.pack("<IId", 89, 0, 1),
    )
    xlsb = b"\x91\x01\x00" + row + number
    for parts in ({"content.xml": ods}, {"xl/worksheets/sheet1.bin": xlsb}):
        assert list(extents(zipfile.ZipFile(io.BytesIO(zipped(parts))))) == [(1_000_001, 90, 1)]


def test_a_forgotten_percent_sign_is_asked_about():
    text = "arm,y\nA,1.5%\nA,0\nB,2%\nB,-1.93\n"
    with pytest.raises(data.Unanswered, match=r"row 5, holds “-1.93”, but most cells"):
        read(text)
    assert read(text, answers={"percent:y": "percent"}).y[3] == approx(-0.0193)
    assert read(text, answers={"percent:y": "share"}).y.tolist() == [0.015, 0, 0.02, -1.93]


def test_the_afternoon_comes_after_the_morning():
    clocks = pd.Series(["12:30 AM", "9:00 am", "12:00 PM", "1:30 PM", "11:15:00 p.m.", "13:30"])
    assert 24 * time_of_day(clocks) == approx([0.5, 9, 12, 13.5, 23.25, 13.5])
