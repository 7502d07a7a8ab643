"""What the compilers' numberings are built from: their common interface, and the two allocators."""
