"""The parts of the Deep Rules widget."""
