# Linters, kept apart so that `pip install .` does not download them.
channels: [conda-forge]
dependencies:
  - clang-tools=22.1
  - clang-22=22.1  # For the compiler's own headers, which clang-tidy needs.
