"""Lists the themes that ship with bindscope. Each is a data file that gives every role a style."""

from pathlib import Path

BUILT_IN = {
    name: Path(__file__).with_name(f"{name}.toml") for name in ("dark", "light", "high-contrast")
}
