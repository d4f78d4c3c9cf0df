# The default encoders' weights, as a package for the installer. build.sh has fetched them.
package:
  name: kindred-weights
  version: ${{ env.get("KINDRED_VERSION") }}

build:
  noarch: generic
  script:
    env:
      MODELS: ${{ env.get("KINDRED_WEIGHTS") }}/models
    content:
      - target="$PREFIX/share/kindred/models" && mkdir -p "$target" && cd "$MODELS"
      - cp --dereference --parents ./*/*/config.json ./*/*/model.safetensors "$target"
      - cp /usr/share/common-licenses/Apache-2.0 "$target/LICENSE"
      - >-
        echo "These are facebook/dinov2-small by Meta and google/vit-base-patch16-224 by Google,
        unchanged, under the Apache License 2.0." >"$target/CREDIT.txt"

about:
  summary: The weights of the encoders that Kindred uses by default
  license: Apache-2.0
