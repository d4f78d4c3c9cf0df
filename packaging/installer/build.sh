# shellcheck shell=bash disable=SC2154
# The steps of `packaging/package --installer`, which sets the variables that they read.

# Adds the package kindred-weights to the channel. Kindred itself fetches and checks the files.
add_weights() {
    local encoder
    say "Fetching the weights."
    "$conda" create --yes --quiet --prefix "$scratch/env" --override-channels \
        --channel "file://$scratch/channel" --channel conda-forge kindred >&2 ||
        die "The package could not be installed: see the message above."
    export KINDRED_WEIGHTS=$work/weights-cache
    for encoder in dinov2-small vit-b16-block6; do
        KINDRED_CACHE=$KINDRED_WEIGHTS "$scratch/env/bin/kindred" embed --encoder "$encoder" \
            --device cpu "$scratch/env/share/kindred/sample/Sandal" >&2 ||
            die "The weights of $encoder could not be fetched: see the message above."
    done
    build_recipe installer/weights.yaml "$scratch/weights"
    publish "$scratch/channel" "$scratch"/weights/*.conda
}

# Constructor asks for -u wherever the folder exists, and then writes into whatever is there. Here
# an older Kindred or an empty folder needs no option, and another conda environment is refused.
amend_header() {
    # shellcheck disable=SC2016
    local anchor='if [ "$FORCE" = "0" ] && [ -e "$PREFIX" ]' line
    line=$(grep -anFm 1 "$anchor" "$1" | cut -d : -f 1) ||
        die "This version of constructor writes a header that packaging/installer cannot amend."
    head -n "$((line - 1))" "$1"
    cat "$root/packaging/installer/check-prefix.sh"
    tail -n "+$line" "$1"
}

build_installer() {
    local name=kindred-$KINDRED_VERSION-linux-$device
    ((!weights)) || name+=-with-weights
    say "Building the installer."
    # The cache knows a package by its name alone, which two builds of one version share.
    rm -rf "$work"/installer-cache/*/kindred-*
    KINDRED_CHANNEL=file://$scratch/channel KINDRED_WITH_WEIGHTS=$weights \
        CONDA_PKGS_DIRS=$work/installer-cache/repodata \
        constructor "$root/packaging/installer" --conda-exe "$work/package-env/standalone_conda/conda.exe" \
        --cache-dir "$work/installer-cache" --output-dir "$scratch/installer" >&2 ||
        die "The installer could not be built: see the message above."
    amend_header "$scratch"/installer/*.sh >"$target/$name.part"
    chmod +x "$target/$name.part"
    mv "$target/$name.part" "$target/$name.sh"
    say "Install it with: bash $target/$name.sh"
}
