"""The graphs that gcnviz knows by name: bundled, generated or downloaded."""
