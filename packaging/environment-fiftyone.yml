# The programs of environment-readers.yml and FiftyOne, for `packaging/test --all`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # From their makers' own packages: conda-forge has no FiftyOne.
  - pip:
      - fiftyone
      - numpy
      - onnx
      - onnxruntime
      - opencv-python-headless
      - pandas
      - pillow
