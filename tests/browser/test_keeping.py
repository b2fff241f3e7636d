"""Work outlasts the cell and the kernel, and leaves the notebook as files."""

import json
import shutil
import zipfile

from playwright.sync_api import expect

from tests.browser.explorer_page import CONCRETE, Explorer

FLIPPED = repr((("coarse_aggregate", "fine_aggregate"), ("binder", "water")))


def restart(lab):
    lab.kernel("restart")
    lab.wait_until_ready()
    lab.execute("import coda_widgets as cw")


def test_a_state_file_restores_an_equal_analysis_after_a_restart(lab):
    app = Explorer.show(lab, f"{CONCRETE}, state='kept.json'")
    app.drag("fine_aggregate", app.part("water"))
    app.choose_total("Sum")
    drawn, spec = app.estimates(), lab.eval("repr(app.spec)")
    restart(lab)
    again = Explorer.show(lab, f"{CONCRETE}, state='kept.json'")
    assert (again.estimates(), lab.eval("repr(app.spec)")) == (drawn, spec)
    expect(again.button("Saved")).to_be_visible()


def test_running_the_cell_again_offers_the_work_back_even_after_a_restart(lab):
    app = Explorer.show(lab)
    app.button("Flip y1").click()
    lab.settle()
    drawn = app.estimates()
    app.button("Copy call").click()
    expect(app.root).to_contain_text("Copied")
    call = lab.page.evaluate("navigator.clipboard.readText()")
    lab.execute("data = app.data")
    assert lab.eval(f"{call}.spec == app.spec")

    lab.page.wait_for_function("Object.keys(sessionStorage).some((key) => /^coda/.test(key))")
    for before in (lambda: None, lambda: restart(lab)):
        before()
        lab.command("notebook:run-cell")
        app.button("Bring it back").click()
        assert app.estimates() == drawn
        assert lab.eval("repr(app.sbp.nested)") == FLIPPED


def test_a_notebook_opened_without_its_kernel_shows_the_last_results(lab):
    app = Explorer.show(lab)
    app.choose_total("Sum")
    estimate = f"{lab.eval('app.result.coefficients.estimate.t'):.2f}"
    last = lab.page.locator(".cw-last-results")
    expect(last).to_contain_text(estimate)
    expect(last).to_be_hidden()
    restart(lab)
    lab.reload()
    expect(last.get_by_role("cell", name=estimate, exact=True)).to_be_visible()
    outputs = json.loads((lab.folder / "analysis.ipynb").read_text())["cells"][-1]["outputs"]
    assert estimate in "".join(outputs[-1]["data"]["text/html"])


def test_the_last_results_follow_changes_made_after_a_reload(lab):
    Explorer.show(lab).choose_total("Sum")
    expect(lab.page.locator(".cw-last-results")).to_contain_text('total="sum"')
    lab.reload()
    Explorer(lab.page.locator(".cw").first).choose_total("None")
    expect(lab.page.locator(".cw-last-results")).to_contain_text("total=None")
    lab.command("docmanager:save")
    outputs = json.loads((lab.folder / "analysis.ipynb").read_text())["cells"][-1]["outputs"]
    assert "total=None" in "".join(outputs[-1]["data"]["text/plain"])


def in_tab(lab, text):
    stored = "(text) => Object.values(sessionStorage).some((draft) => draft.includes(text))"
    lab.page.wait_for_function(stored, arg=text)


def test_two_explorers_of_one_cell_keep_their_own_offers_over_restarts(lab):
    lab.show(f"a = cw.explore({CONCRETE}); b = cw.explore({CONCRETE}); display(a, b)")
    screens = lab.page.locator(".cw:has(.cw-toolbar)")
    first, second = Explorer(screens.nth(0)), Explorer(screens.nth(1))
    first.choose_total("Sum")
    second.button("Flip y1").click()
    lab.execute("b.confidence = 0.912")
    in_tab(lab, "0.912")
    restart(lab)
    lab.command("notebook:run-cell")
    expect(second.root).to_contain_text("you had changed the partition and confidence level")
    lab.execute("b.confidence = 0.876")
    in_tab(lab, "0.876")
    restart(lab)
    lab.command("notebook:run-cell")
    first.button("Bring it back").click()
    for _ in range(2):
        second.button("Bring it back").click()
        lab.settle()
    assert lab.eval("[a.total, a.confidence]") == ["sum", 0.95]
    assert lab.eval("[b.total, b.confidence]") == ["auto", 0.912]
    assert lab.eval("repr(b.sbp.nested)") == FLIPPED


def test_a_copy_of_the_notebook_is_not_offered_the_originals_work(lab):
    lab.show(f"app = cw.explore({CONCRETE}); app")
    lab.execute("app.confidence = 0.934")
    in_tab(lab, "0.934")
    lab.command("docmanager:save")
    shutil.copy(lab.folder / "analysis.ipynb", lab.folder / "copy.ipynb")
    lab.command("docmanager:open", path="copy.ipynb")
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.context.path === 'copy.ipynb'")
    lab.wait_until_ready()
    lab.execute("import coda_widgets as cw")
    lab.command("notebook:run-all-cells")
    lab.page.locator(".cw-toolbar:visible").wait_for()
    assert lab.eval("len(app.journal.earlier)") == 0
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    lab.command("docmanager:open", path="analysis.ipynb")
    lab.wait_until_ready()


def test_a_state_file_waits_for_its_table_and_a_bad_file_is_explained(lab, tmp_path):
    table, bad = lab.folder / "mixes.csv", tmp_path / "bad.json"
    bad.write_text("{}")
    lab.execute(f"old = cw.explore({CONCRETE}, total='sum', state='u.json')")
    lab.execute("old.data.to_csv('mixes.csv', index=False)")
    app = Explorer.show(lab, "state='u.json'")
    expect(app.root).to_contain_text("Open that table again")
    app.root.locator("input[type=file]").set_input_files(table)
    expect(app.root.get_by_role("radio", name="Sum")).to_be_checked()
    app.button("Saved").click()
    app.root.locator("input[accept='.json']").set_input_files(bad)
    expect(app.root.get_by_text("It is not a saved analysis")).to_be_visible()


def test_the_key_for_saving_the_notebook_works_inside_the_explorer(lab):
    app = Explorer.show(lab)
    app.part("water").click()

    def saved(response):
        return response.request.method == "PUT" and "/contents/analysis.ipynb" in response.url

    with lab.page.expect_response(saved):
        lab.page.keyboard.press("ControlOrMeta+s")
    assert "cw.explore(" in (lab.folder / "analysis.ipynb").read_text("utf-8")


def download(app, label):
    app.button("Export").click()
    with app.page.expect_download() as saved:
        app.root.get_by_role("button", name=label).click()
    app.page.keyboard.press("Escape")
    return saved.value


def test_the_export_menu_gives_a_report_that_draws_offline_and_scripts(lab, page, tmp_path):
    name = "<b>=1+1</script>"
    lab.execute(f"data = cw.datasets.load('concrete').rename(columns={{'water': {name!r}}})")
    app = Explorer.show(lab, f"data, ['binder', {name!r}, 'fine_aggregate'], 'strength'")
    estimate = app.estimates()["t"]
    download(app, "Report").save_as(report := tmp_path / "report.html")
    page.goto(report.as_uri())
    page.locator("body[data-drawn]").wait_for()
    assert page.locator(".chart > svg").count() == page.locator(".chart").count() >= 7
    expect(page.locator("h1")).to_contain_text(name)
    expect(page.locator(".chart text", has_text=f"binder / {name}").first).to_be_visible()
    expect(page.get_by_role("cell", name=estimate, exact=True).first).to_be_visible()

    archive = zipfile.ZipFile(download(app, "Python").path())
    assert sorted(archive.namelist()) == ["analysis.py", "analysis.py.csv"]
