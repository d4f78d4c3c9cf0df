# The runtimes that `kindred bench embed` races against. No test needs them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytorch=2.13=cpu_generic*
  - transformers
  - pillow
  - numpy
  - pip
  # From their makers' own packages, which are the builds that people use.
  - pip:
      - nncf
      - onnx
      - onnxruntime
      - openvino
