# The peer in `kindred bench defects-peer`. No test needs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=*=cpu_*
  - torchvision
  - pip
  # From its makers' own package: conda-forge has no anomalib.
  - pip:
      - anomalib==2.9.0
