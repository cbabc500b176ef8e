# The servers that tests and benchmarks start. `scripts/env --servers` installs them.
channels: [conda-forge]
dependencies:
  - postgresql=18
  - seaweedfs=4.18
