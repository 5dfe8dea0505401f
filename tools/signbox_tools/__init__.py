"""The host's side of signbox: data sets, training, export, evaluation and benchmarks."""
