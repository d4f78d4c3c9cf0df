# environment.yml for NVIDIA GPUs. The notes there hold here too.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - qt6-main=6.12
  - libtorch=2.10=cuda129_generic*
  - libfaiss=1.10=cpu_openblas*
  - onednn=*=omp*
  - libvips=8.18
  - libjpeg-turbo
  - libtiff
  - libdeflate
  - libheif
  - exiv2
  - libsentencepiece
  # libonnx needs another protobuf than this LibTorch does.
  - onnx
  - expat
  - glib
  - zlib
  - liblzma-devel
  # Later ones drop Pascal and Volta.
  - cudnn<9.11
  # LibTorch's CMake files ask for these. Kindred itself has no CUDA source.
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
