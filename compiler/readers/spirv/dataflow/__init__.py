"""Fills the dataflow graph from the code of a SPIR-V binary.

`walker` goes through each entry point's blocks and calls, and `evaluator` gives each instruction
its value. `linker` then keeps the nodes that matter, and gives them their operands.
"""
