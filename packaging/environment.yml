# Everything that Kindred needs to build and run. packaging/run creates it under .kindred/.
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
  # The generic builds share one OpenBLAS and one OpenMP runtime. The MKL builds of these two
  # solve, then fail to load together.
  - libtorch=2.13=cpu_generic*
  - libfaiss=1.10=cpu_openblas*
  - onednn=*=omp*
  - libvips=8.18
  - libjpeg-turbo
  - libtiff
  - libdeflate
  - libheif
  - exiv2
  - libsentencepiece
  - libonnx
  # Named by libvips's pkg-config file.
  - expat
  - glib
  - zlib
  - liblzma-devel
