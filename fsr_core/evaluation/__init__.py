"""The lab: scaling sweeps, public benchmarks, ablations and comparisons."""
