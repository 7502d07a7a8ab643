"""The analyses that only IR needs: decoding handle calls, and the rules of LLVM's own passes."""
