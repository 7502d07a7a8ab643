"""Proposes changes for findings, tries them, and writes them as patches."""
