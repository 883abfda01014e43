"""An optimizer for compiler IR as a library: text in, findings and text edits out."""
