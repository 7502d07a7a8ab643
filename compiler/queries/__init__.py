"""Questions about a trace: what moved, what if, why, who uses it, and does the compiler agree."""
