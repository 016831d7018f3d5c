"""What the compiled kernels share: compilation, bit sets, sorting and hashing."""
