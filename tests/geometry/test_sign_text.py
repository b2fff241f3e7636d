import contextlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coda_widgets import CodaError
from coda_widgets.geometry.sbp import SBP
from coda_widgets.geometry.sign_writing import STYLES, format_signs
from tests.strategies import partitions_of

PARTS = ["a", "b b", "c", "d"]
EXPECTED = SBP.from_signs([[1, 1, -1, -1], [1, -1, 0, 0], [0, 0, 1, -1]], PARTS)
TEXTS = [
    "1 1 -1 -1\n1 -1 0 0\n0 0 1 -1",
    "+1 +1 −1 −1\r\n\r\n+1 −1 0 0\r\n0 0 +1 −1\r\n",
    "1 1 -1 -1; 1 -1 0 0; 0 0 1 -1",
    "[1 1 -1 -1; 1 -1 0 0; 0 0 1 -1]",
    "+ + - -\n+ - 0 0\n. . + -",
    "++--\n+-00\n00+-",
    "+\t+\t-\t-\n+\t-\n\t\t+\t-",
    "1,1,0\n1,-1,0\n-1,0,1\n-1,0,-1",
    "1, 1, -1, -1,\n1, -1, 0, 0,\n0, 0, 1, -1",
    "My partition;;;;\n;;;;\norder;D;c;b b;A\n1;-1;-1;1;1\n2;;;-1;1\n3;-1,0;1,0;;",
    "a\tb b\tc\td\n1\t1\t-1\t-1\n1\t-1\t0\t0\n0\t0\t1\t-1",
    '"a","b b","c","d"\n"1",1,1,-1,-1\n"2",1,-1,0,0\n"3",0,0,1,-1',
    "| | a | b b | c | d |\n|--|---|--|--|--|\n|y1|+|+|-|-|\n|y2|+|-| | |\n|y3| | |+|-|",
    "order a b.b c d r s\n1 1 1 -1 -1 2 2\n2 1 -1 0 0 1 1\n3 0 0 1 -1 1 1",
    "> sbp\n     [,1] [,2] [,3] [,4]\n[1,]    1    1   -1   -1\n[2,] 1 -1 0 0\n[3,] 0 0 1 -1",
    "    ilr1 ilr2 ilr3\nd -1 0 -1\nb b 1 -1 0\nc -1 0 1\na 1 1 0",
    "   a b b  c\ny1 1 1 -1\ny2 1 -1 0\ny3 0 0 1\n    d\ny1 -1\ny2 0\ny3 -1",
    str(pd.DataFrame(EXPECTED.signs.to_numpy())),
    str(EXPECTED.signs),
    str(EXPECTED.signs.to_numpy()),
    repr(EXPECTED.signs.to_numpy(float)),
    "import numpy as np\nsbp = np.array([[1, 1, -1, -1], [1, -1, 0, 0], [0, 0, 1, -1]], dtype=int)",
    "pd.DataFrame({'a': [1, 1, 0], 'c': [-1, 0, 1], 'b b': [1, -1, 0], 'd': [-1, 0, -1]})",
    "sbp <- matrix(c(1,1,-1,-1, # first\n 1,-1,0,0, 0,0,1L,-1L), ncol=4, byrow=T)",
    "matrix(c(1,1,-1,-1, 1,-1,0,0, 0,0,1,-1), 4)",
    "> W = t(matrix(nrow = 3, c(1,1,0, 1,-1,0,\n+ -1,0,1, -1,0,-1)))",
    "rbind(c(rep(1, 2), rep(-1, 2)), y2 = c(1, -1, 0, 0), c(0, 0, +1, - 1))",
    "gsi.buildilrBase(cbind(c(1, 1, -1, -1), c(1, -1, 0, 0), c(0, 0, 1, -1)))",
    "m <- cbind(c(-1,-1,1,1), c(0,0,-1,1), c(-1,1,0,0)); rownames(m) <- c('d','c','b b','a')",
    "data.frame(d = c(-1, 0, -1), a = c(1, 1, 0), `b b` = c(1, -1, 0), c = c(-1, 0, 1))",
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_is_read_as_people_type_it(text):
    assert SBP.from_signs(text, PARTS) == EXPECTED


@given(
    st.lists(
        st.sampled_from(["a", "b, c", 'say "x"', "2020", "Ca (mg/l)", "é\\", "f;g", "vit c(1)"]),
        min_size=2,
        unique=True,
    ).flatmap(partitions_of),
    st.sampled_from(STYLES),
    st.booleans(),
)
@settings(max_examples=200)
def test_what_is_written_reads_back(sbp, style, parts_in_rows):
    if style != "plain":
        sbp = sbp.rename({"y1": "wet / dry"})
    assert SBP.from_signs(format_signs(sbp, style, parts_in_rows), sbp.parts) == sbp


def test_labelled_text_needs_no_parts():
    assert SBP.from_signs(format_signs(EXPECTED, "r")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 -1 -1\n1 0 -1 0\n0 0 1 -1", "Step 2 .* step 1 separates"),
        ("1,1,-1,-1\n1,x,0,0\n0,0,1,-1", "Step 2 has 'x' for 'b b'"),
        ("1 1 -1 -1\n1 x 0 0\n0 0 1 -1", "Step 2 has 'x' for 'b b'"),
        ("1 1 -1 -1\n1 -1 0 0\n0 0 1 -l", "Step 3 has '-l' for 'd'"),
        ("1 1 -1 -1\n1 -1\n0 0 1 -1", "Row 2 .* 2 entries"),
        ("matrix(c(1,1,-1,-1, 1,-1,0,0, 0,0,1,-1), ncol=4)", "Step"),
        ("matrix(c(1,1,-1,-1, 1,-1,0,0, 0,0,1), ncol=4)", "11 signs"),
        ("rbind(c(1,1,-1,-1), c(1,-1,0,0)", "not closed"),
        ("a,b b,c,e\n1,1,-1,-1\n1,-1,0,0\n0,0,1,-1", "names 'e'"),
        (" \n", "no sign matrix"),
    ],
)
def test_a_bad_matrix_is_explained(text, message):
    with pytest.raises(CodaError, match=message):
        SBP.from_signs(text, PARTS)


@given(st.sampled_from(TEXTS), st.data())
@settings(max_examples=500)
def test_damaged_text_gives_a_partition_or_a_clear_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.text("()[],;\t\n\"'=-+01 c|", max_size=3))
    text = text[:start] + damage + text[start + data.draw(st.integers(0, 40)) :]
    with contextlib.suppress(CodaError):
        assert SBP.from_signs(text, PARTS).parts == tuple(PARTS)
