"""The input formats. Each is a folder that lowers text to the IR and turns edits back into text."""
