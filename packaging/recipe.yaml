# The conda package. packaging/package builds it, and sets the variables that it reads.
context:
  version: ${{ env.get("KINDRED_VERSION") }}
  # As in environment.yml, the generic builds share one OpenBLAS and one OpenMP runtime with FAISS.
  libtorch: ${{ "2.10.* cuda129_generic*" if device == "cuda" else "2.13.* cpu_generic*" }}

package:
  name: kindred
  version: ${{ version }}

source:
  path: ..
  # Outside a git checkout, .gitignore is not read.
  filter:
    exclude: [.kindred/**, build/**]

build:
  string: ${{ device }}_h${{ hash }}_0
  # FFmpeg and its libraries find each other beside themselves, and must not be pointed at the prefix.
  dynamic_linking:
    binary_relocation: ["bin/*", "lib/**"]
  script:
    env:
      UNPACKED: ${{ env.get("KINDRED_UNPACKED_PREFIX") }}
      FFMPEG: ${{ env.get("KINDRED_FFMPEG_PREFIX") }}
    content:
      - >-
        cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DBUILD_TESTING=OFF -DKINDRED_BENCHMARKS=ON
        -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
        "-DCMAKE_PREFIX_PATH=${PREFIX};${UNPACKED}" "-DKINDRED_UNPACKED_PREFIX=${UNPACKED}"
        "-DKINDRED_FFMPEG_PREFIX=${FFMPEG}"
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=BOTH -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=BOTH
      - cmake --build conda-build -j "${CPU_COUNT}"
      - cmake --install conda-build

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.34.*
    - cmake
    - ninja
    - pkg-config
    - if: device == "cuda"
      then:
        - cuda-nvcc_linux-64 12.9.*
  host:
    - qt6-main 6.12.*
    - libgl-devel
    - libtorch ${{ libtorch }}
    - libfaiss 1.10.* cpu_openblas*
    - onednn * omp*
    - libvips 8.18.*
    - libjpeg-turbo
    - libtiff
    - libdeflate
    - libheif
    - exiv2
    - libsentencepiece
    - libprotobuf
    - libabseil
    - llvm-openmp
    - expat
    - glib
    - zlib
    - liblzma-devel
    - if: device == "cuda"
      then:
        # libonnx needs another protobuf than this LibTorch does.
        - onnx
        - cuda-version 12.9.*
        - cuda-cudart-dev
        - cuda-nvrtc-dev
        - cuda-nvtx-dev
        - libcublas-dev
      else:
        - libonnx
  run:
    - libtorch ${{ libtorch }}
    - libfaiss 1.10.* cpu_openblas*
    - onednn * omp*
    - if: device == "cuda"
      then:
        - ${{ pin_compatible("onnx", upper_bound="x.x.x") }}
        # Later ones drop Pascal and Volta.
        - cudnn <9.11

tests:
  - package_contents:
      files:
        - bin/kindred
        - bin/kindred-slurm
        - libexec/kindred/ffmpeg/bin/ffprobe
        - lib/kindred/libQCustomPlotQt6.so.*
        - share/kindred/sample/CREDIT.txt
        - share/kindred/drift-sample/CREDIT.txt
  - script:
      - kindred methods | grep distpu
      - kindred methods | grep spuna
      - "$PREFIX/libexec/kindred/ffmpeg/bin/ffmpeg -v error -f lavfi -i testsrc=d=1 -f null -"

about:
  summary: A workbench that learns from positive and unlabeled images
  license: GPL-3.0-or-later
  license_file: LICENSE
