"""Figures. `style`, `sliders` and `classes` serve every lesson; the rest draw one topic each."""
