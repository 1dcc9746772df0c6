"""The parts of the Deep Rule Editor."""
