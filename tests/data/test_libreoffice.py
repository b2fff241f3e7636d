"""Workbooks that LibreOffice itself merges, subtotals, calculates and saves."""

import os
import shutil
import subprocess
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw

PARTS = ["sleep", "work", "rest"]
FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "xls": "MS Excel 97", "ods": "calc8"}
MACRO = """
Function Setting(name, value)
  Dim made As New com.sun.star.beans.PropertyValue
  made.Name = name : made.Value = value : Setting = made
End Function

Function Diary()
  Diary = StarDesktop.loadComponentFromURL("{folder}/diary.csv", "_blank", 0, Array( _
    Setting("Hidden", True), Setting("FilterOptions", "44,34,76,1,,1033,false,true")))
End Function

Sub Save(book, name)
  {saves}
  book.close(True)
End Sub

Sub Main
  book = Diary()
  For top = 1 To 17 Step 8
    book.Sheets(0).getCellRangeByPosition(0, top + 1, 0, top + 7).clearContents(4)
    book.Sheets(0).getCellRangeByPosition(0, top, 0, top + 7).merge(True)
  Next
  book.Sheets(0).getCellByPosition(4, 24).Formula = "=1/0"
  Save(book, "merged")

  book = Diary()
  cells = book.Sheets(0).getCellRangeByName("A1:E25")
  Dim sums(3) As New com.sun.star.sheet.SubTotalColumn
  For i = 0 To 3
    sums(i).Column = i + 1 : sums(i).Function = com.sun.star.sheet.GeneralFunction.SUM
  Next
  subtotals = cells.createSubTotalDescriptor(True)
  subtotals.addNew(sums, 0)
  cells.applySubTotals(subtotals, True)
  Save(book, "subtotals")
End Sub
"""


@pytest.fixture(scope="module")
def diary():
    """Simulated days, in minutes."""
    random = np.random.default_rng(0)
    minutes = pd.DataFrame(random.integers(200, 700, (24, 3)), columns=PARTS)
    minutes.insert(0, "town", np.repeat(["Girona", "Lleida", "Reus"], 8))
    return minutes.assign(bmi=random.normal(25, 2, 24).round(2))


@pytest.fixture(scope="module")
def saved(diary, tmp_path_factory):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs LibreOffice Calc")
    folder = tmp_path_factory.mktemp("office")
    clocks = diary[PARTS].map(lambda minutes: f"{minutes // 60}:{minutes % 60:02}:00")
    diary.assign(**clocks).to_csv(folder / "diary.csv", index=False)
    office = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=80)
    saves = "\n".join(
        f'book.storeToURL("{folder.as_uri()}/" & name & ".{suffix}", '
        f'Array(Setting("FilterName", "{name}")))'
        for suffix, name in FILTERS.items()
    )
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        'script:language="StarBasic">'
        f"{escape(MACRO.format(folder=folder.as_uri(), saves=saves))}</script:module>"
    )
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, timeout=80)
    return folder


@pytest.mark.parametrize("suffix", FILTERS)
def test_merged_cells_durations_and_errors(saved, diary, suffix):
    wanted = diary.assign(bmi=diary["bmi"].where(diary.index < 23))
    pd.testing.assert_frame_equal(cw.read_table(saved / f"merged.{suffix}"), wanted)


@pytest.mark.parametrize("suffix", FILTERS)
def test_subtotals_are_not_fitted(saved, diary, suffix):
    table = cw.read_table(saved / f"subtotals.{suffix}")
    assert table["sleep"][8] == diary["sleep"][:8].sum()
    try:
        fitted = cw.fit(table, PARTS, "bmi")
    except cw.CodaError as question:
        fitted = cw.fit(table, PARTS, "bmi", **question.remedies[0].changes)
    wanted = cw.fit(diary, PARTS, "bmi")
    pd.testing.assert_frame_equal(fitted.coefficients, wanted.coefficients)
