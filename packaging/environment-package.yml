# The tools that packaging/package builds with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
  - patchelf
  - constructor
