"""Sliders that redraw a figure."""

from collections.abc import Callable, Sequence
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from bayeslab.plots.style import picture

SLIDERS_NOTE = "To use the sliders, run the cells above and then this one."
NO_SLIDERS = "No sliders? In a notebook that was saved earlier, run its cells again."


def explore(draw: Callable[..., Figure], alt: str, **sliders: tuple[Sequence[Any], Any]) -> None:
    """Show `draw(**values)` below one slider for each keyword, given as `(choices, start)`.

    The picture is an ordinary output, apart from the sliders, so it stays where widgets do not run.
    """
    from ipywidgets import SelectionSlider, VBox

    class Sliders(VBox):
        def __repr__(self) -> str:
            return SLIDERS_NOTE

    controls = {
        name: SelectionSlider(
            options=[(f"{c:g}" if isinstance(c, float) else str(c), c) for c in choices],
            value=start,
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "9em"},
            layout={"width": "32em"},
        )
        for name, (choices, start) in sliders.items()
    }

    def render() -> dict[str, str]:
        values = {name: control.value for name, control in controls.items()}
        setting = ", ".join(f"{each.description} = {each.label}" for each in controls.values())
        shown = picture(draw(**values), f"{alt} Shown for {setting}.")
        return shown | {
            "text/html": shown["text/html"]
            + f'<div style="opacity:.7"><small>{NO_SLIDERS}</small></div>'
        }

    first = render()
    if get_ipython() is None:
        return
    display(Sliders(list(controls.values())))
    output = display(first, metadata={"image/png": {"alt": alt}}, raw=True, display_id=True)
    for control in controls.values():
        control.observe(lambda _: output.update(render(), raw=True), names="value")
