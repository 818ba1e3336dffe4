"""The sections of docs/paper.md. Each is a function from a `Study` to Markdown."""
