"""The published method: Beck, Fürnkranz and Huynh, ITAT 2022."""
