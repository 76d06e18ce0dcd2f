"""Pasted columns give the same points however they were written, or a message with the cause."""

import re

import pytest

from gpcore import live

POINTS = [[1998, -0.5], [1999.5, 1234.25], [2001, 12]]


@pytest.fixture(scope="module")
def read(js):
    def read(text, mark=None):
        return js(
            """(() => {
              try { return readColumns(text, spec, mark ?? undefined); }
              catch (error) { if (error instanceof RangeError) return error.message; throw error; }
            })()""",
            "figures/playground/columns.js",
            text=text,
            mark=mark,
            spec=live.Playground.points.spec,
        )

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1998\t-0.5\n1999.5\t1234.25\n2001\t12",
        "\ufeffyear,height\r\n1998,-.5\r\n1999.5,1234.25\r\n2001,12.\r\n",
        "Jahr;Höhe\n1998;-0,5\n1.999,5;1.234,25\n2001;12",
        "1998\t−0,5\n1\u202f999,5\t1\u00a0234,25\n2001\t12,00",
        "1998\t(0.50)\n1,999.5\t1,234.25\n2,001\t12",
        "1998;-0.5\n1’999.5;1'234.25\n2001;+12",
        '"x","y"\n"1998","-0,5"\n"1999,5","1234,25"\n"2001","12"',
        '1998,-0.5\n1999.5,"1,234.25"\n2001,12',
        "  1998   -0.5\n  1999.5 1234.25\n  2001   12",
        "1998 -0,5\n1999,5 1234,25\n2001 12",
        "1998, -5e-1\r1999.5, 1.23425E+03\r2001, 12",
        "１９９８\t－０．５\n１９９９．５\t１２３４．２５\n２００１\t１２",
        "Results, 2024\n\n\tx1\tCO2\t\n\t1998\t-0.5\t\n\t\t\t\n\t1999.5\t1234.25\t\n\t2001\t12\t",
        "sep=;\nt;h\ns;m\n1998;-0,5\n1999,5;1234,25\n2001;12\n;\n",
        "1998\t-0.5%\n1999.5\t1234.25%\n2001\t12 %",
        "1998\t-$0.50\n1999.5\t$1,234.25\n2001\t$12.00",
        "1998\t-0,50 €\n1999,5\t1.234,25 €\n2001\t12,00 €",
        "2θ\t1/T\n1998\t-0.5\n1999.5\t1234.25\n2001\t12",
    ],
)
def test_each_way_of_writing_gives_the_same_points(read, text):
    assert read(text)["points"] == POINTS


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1\t2", ["x", "y"]),
        ("My runs\ntime\theight\n(s)\t(m)\n1\t2", ["time (s)", "height (m)"]),
        ("dose\tyield\n1 mg\t20%", ["dose (mg)", "yield (%)"]),
    ],
)
def test_a_header_and_units_label_the_axes(read, text, labels):
    assert read(text)["labels"] == labels


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("x\ty", "no numbers"),
        ("x1\ty1", "not a number"),
        ("1\n2\n3", "Line 1 has 1 column"),
        ("x\ty\tz\n1\t2\t3", "Line 2 has 3 columns"),
        ("1\t2\n3\t4\tcheck this", "Line 2 has 3 columns"),
        ("1,5,2,5\n2,5,3,5", "4 columns.*If commas are the decimal mark"),
        ("1\t2\n\n3\t", "Line 3 has no y"),
        ("time\tconc\n0 h\tND\n1 h\t3\n2 h\t4", "Line 2: “ND” is not a number"),
        ("1\tn/a\n2\t3", "Line 1: “n/a” is not a number"),
        ("x\ty\n1\t#DIV/0!\n2\t3", "Line 2: “#DIV/0!” is not a number"),
        ("1\t2\nTotal\t2", "Line 2: “Total” is not a number"),
        ("1\t2\n2\t<0.5", "“<0.5” is not a number"),
        ("1\t2\n2\t10²", "“10²” is not a number"),
        ("1\t2\n2\t3-", "“3-” is not a number"),
        ("day\ty\n2024-01-31\t2\n2024-02-01\t3", "Line 2: “2024-01-31” is a date"),
        ("31.01.2024;2,5", "“31.01.2024” is a date"),
        ("Jan-24\t2\nFeb-24\t3", "“Jan-24” is a date"),
        ("12:30\t2", "“12:30” is a date or a time"),
        ("1\t5 mg\n2\t7 g", "“5 mg” on line 1 and “7 g” on line 2 are not in the same unit"),
        ("1\t0.5\n2\t50%", "not in the same unit"),
        ("1\t1.5\n2\t2,5", "“1.5” on line 1 has a decimal point, but “2,5” on line 2"),
        ("1\t1,234\n2\t5", "“1,234” on line 1 could be 1234 or 1.234. Choose the decimal mark"),
        ("1;1.234\n2;5", "could be 1.234 or 1234"),
        ("1\t1e999", "“1e999” is beyond"),
        ("1\t2\n" * 201, "201 rows, and the playground holds 200"),
        ("1\t2\n" * 100_000, "far more than 200"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_one_way_is_refused_by_its_cause(read, text, cause):
    assert re.search(cause, read(text))


def test_the_readers_choice_or_the_commas_of_a_csv_settle_the_decimal_mark(read):
    assert read("1\t1,234", "point")["points"] == [[1, 1234]]
    assert read("1\t1,234", "comma")["points"] == [[1, 1.234]]
    assert read("1,1.234")["points"] == [[1, 1.234]]
    assert read("1\t12,34,567")["points"] == [[1, 1234567]]
    assert "is not a number with a decimal point" in read("1\t2,5", "point")
