# The installer, for conda's constructor. build.sh sets the variables that it reads.
name: Kindred
version: {{ environ["KINDRED_VERSION"] }}
installer_type: sh
default_prefix: $HOME/.local/opt/kindred

channels:
  - {{ environ["KINDRED_CHANNEL"] }}
  - conda-forge
# The channel is a temporary folder, which the installed packages' records must not point to.
channels_remap:
  - src: {{ environ["KINDRED_CHANNEL"] }}
    dest: file:///kindred
specs:
  - kindred
{% if environ["KINDRED_WITH_WEIGHTS"] == "1" %}
  - kindred-weights
{% endif %}
# ImageMagick would call it for PostScript and PDF, which Kindred does not read. It takes 62 MB.
exclude:
  - ghostscript
virtual_specs:
  - __glibc>=2.34

register_envs: false
menu_packages: []
extra_files:
  - kindred-setup: bin/kindred-setup
pre_install: pre-install.sh
post_install: post-install.sh
conclusion_text: Kindred is free software under the GNU GPL, version 3 or later.
