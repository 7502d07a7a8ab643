"""The documents that bindscope writes and reads back: JSON and SARIF."""
