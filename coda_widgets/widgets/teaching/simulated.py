"""An explorer whose coefficient chart marks the true values of simulated data."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...errors import CodaError
from ...spec import Spec
from ...teaching.simulated_data import SimulatedData
from .. import blocks
from ..blocks import Blocks
from ..context import Context
from ..explorer import Explorer
from ..saving.notebook import variable_holding
from ..views.overview import overview


def _overview(ui: Context) -> Blocks:
    app = ui.app
    if app.simulation is None:
        return overview(ui)
    shown = ui.option("truth", True)
    truth, words = None, "These data are simulated."
    if shown.value:
        try:
            truth = app.simulation.true_values(ui.result)
            words = "◇ marks the true value behind these simulated data."
        except CodaError as error:
            words = f"No truth to show. {error}"
    caption = blocks.row(blocks.toggle("Show the truth", shown), blocks.text(words, "muted"))
    return overview(ui, truth, caption)


_VIEWS = [replace(v, draw=_overview) if v.draw is overview else v for v in Explorer.views]


class SimulationExplorer(Explorer):
    """`data` may be a `Simulation`, which is then `simulation` and supplies the arguments."""

    views = _VIEWS

    def __init__(self, data: Any, **arguments: Any) -> None:
        self.simulation = data if isinstance(data, SimulatedData) else None
        if self.simulation:
            data, arguments = data.data, data.arguments(**arguments)
        super().__init__(data, **arguments)

    def _start(self, data: Any, spec: Spec, given: Iterable[str]) -> None:
        super()._start(data, spec, given)
        if name := variable_holding(self.simulation):
            self.data_code = f"{name}.data"
