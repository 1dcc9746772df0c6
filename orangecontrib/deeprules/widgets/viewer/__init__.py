"""The parts of the Deep Rule Viewer."""
