# The programs that users open Kindred's exports with. Tests read the exports with them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # From their makers' own packages, as users install them.
  - pip:
      - numpy
      - onnx
      - onnxruntime
      - opencv-python-headless
      - pandas
      - pillow
