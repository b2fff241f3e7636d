"""The simplex, partitions and totals: arrays in, values out."""
