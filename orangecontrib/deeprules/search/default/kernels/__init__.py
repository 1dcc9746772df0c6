"""The compiled inner loop. Python calls only `breeding.breed` and `binning.mark_bins`."""
