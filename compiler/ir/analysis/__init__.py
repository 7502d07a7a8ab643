"""These analyses decode handle calls, and follow the rules of LLVM's own passes over IR."""
