"""MM regression (Yohai 1987): an S-estimate that outliers cannot sway, then an efficient step."""
