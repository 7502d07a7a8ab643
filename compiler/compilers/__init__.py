"""The compilers whose rules bindscope follows: a folder for each, and the table of them."""
