# FFmpeg reads videos as a process of its own. No current one can be installed beside LibTorch.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ffmpeg>=7
