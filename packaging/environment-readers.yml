# The programs that users open Kindred's exports with. Tests read the exports with them.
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
      - pandas
      - pillow
