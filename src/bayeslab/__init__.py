"""What the lessons import: checks, hints, figures and data. It holds no answers."""

from bayeslab.checking.hidden import hidden_test
from bayeslab.checking.visible import check, hint, progress, ready
from bayeslab.plots.sliders import explore
from bayeslab.plots.style import show, use_style

__all__ = ["check", "explore", "hidden_test", "hint", "progress", "ready", "show", "use_style"]
