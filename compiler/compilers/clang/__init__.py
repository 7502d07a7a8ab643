"""The rules of clang and LLVM."""
