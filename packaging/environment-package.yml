# The tool that packaging/package builds with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
  - patchelf
