# Linters, kept apart so that `pip install .` does not download them.
channels: [conda-forge]
dependencies:
  - clang-tools=22.1
