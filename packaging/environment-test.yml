# Linters, and the Python oracle that tests and benchmarks compare with. The product needs neither.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22
  - clang-tools=22
  - clang-format=22
  - scikit-learn
  - shellcheck
  - actionlint
  - ruff
  - mypy
  - python=3.12
  - pytorch=2.13=cpu_generic*
  - transformers
  - sentencepiece
  - protobuf
  - pillow
  - numpy
