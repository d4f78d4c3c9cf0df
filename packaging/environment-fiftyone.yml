# The programs of environment-readers.yml with FiftyOne and MegaDetector, for `packaging/test --all`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # The OpenCV that MegaDetector asks for is linked to these two.
  - libgl
  - libglib
  - pip
  # From their makers' own packages: conda-forge has neither.
  - pip:
      - fiftyone
      - megadetector-utils
      - numpy
      - onnx
      - onnxruntime
      - opencv-python-headless
      - pandas
      - pillow
