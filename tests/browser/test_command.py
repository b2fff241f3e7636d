import json

import pandas as pd

import coda_widgets as cw

from .command import run_command
from .explorer_page import Explorer
from .test_room import fills

NAME = 'Ana\'s "mix" #1 100% é.xlsx'


def test_a_workbook_opens_filling_the_window_behind_a_token(browser, tmp_path):
    with pd.ExcelWriter(tmp_path / NAME) as workbook:
        cw.datasets.load("defects").head(20).to_excel(workbook, sheet_name="Old", index=False)
        cw.datasets.load("concrete").head(90).to_excel(workbook, sheet_name="Mixes", index=False)
    with run_command(browser, tmp_path, NAME) as (lab, root):
        app = Explorer(root)
        assert fills(app)
        app.button("Open Mixes").click()
        root.get_by_label("Response").select_option("strength")
        lab.wait_for("app.response == 'strength'")
        lab.execute("app.parts = ['binder', 'water', 'fine_aggregate']")
        app.choose_total("Sum")
        estimates, widget = app.estimates(), lab.eval("app.model_id")
        lab.page.reload()
        root.wait_for()
        assert fills(app)
        assert lab.eval("app.model_id") == widget
        assert app.estimates() == estimates
        assert lab.page.request.get(lab.page.url.split("/lab")[0] + "/api/status").ok
        stranger = browser.new_context()
        assert stranger.request.get(lab.page.url.split("/lab")[0] + "/api/status").status == 403
        stranger.close()
    files = sorted(tmp_path.glob("[!.]*"))
    assert [file.suffix for file in files] == [".xlsx", ".json", ".ipynb"]
    assert json.loads(files[1].read_text("utf-8"))["reading"]["sheet"] == "Mixes"
    assert not (tmp_path / ".config/lab/workspaces").exists()
