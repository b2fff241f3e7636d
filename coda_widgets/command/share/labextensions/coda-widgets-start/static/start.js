// A JupyterLab plugin that opens the command's notebook and runs the cell that the command wrote.
// It imports nothing, so it needs no build and suits every JupyterLab 4.
(() => {
  const NAME = "coda-widgets-start";

  /** After a reload the kernel still has the explorer, and the saved notebook shows it. */
  async function hasExplorer(kernel) {
    const request = { code: "", silent: true, user_expressions: { app: "app.model_id" } };
    const { content } = await kernel.requestExecute(request).done;
    return content.user_expressions?.app?.status === "ok";
  }

  async function start(app) {
    const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    if (!config.codaWidgetsStart) return;
    const { path, code } = JSON.parse(config.codaWidgetsStart);
    await app.restored;
    const panel = await app.commands.execute("docmanager:open", { path, factory: "Notebook" });
    await panel.context.ready;
    await panel.sessionContext.ready;
    const kernel = panel.sessionContext.session?.kernel;
    if (!kernel || (await hasExplorer(kernel))) return;

    const index = panel.content.widgets.findIndex(
      ({ model }) => model.type === "code" && model.sharedModel.getSource() === code,
    );
    if (index < 0 || app.shell.currentWidget !== panel) return;
    app.shell.collapseLeft();
    panel.content.deselectAll();
    panel.content.activeCellIndex = index;
    await app.commands.execute("notebook:run-cell");
    await panel.context.save();
  }

  const plugin = {
    id: `${NAME}:plugin`,
    autoStart: true,
    // Not awaited: JupyterLab restores its layout only once every plugin is active.
    activate: (app) => void start(app),
  };
  // What JupyterLab expects of a prebuilt extension: a module federation container.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB[NAME] = {
    init: () => {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
