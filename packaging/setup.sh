# shellcheck shell=bash
# Set-up steps shared by the scripts in packaging/. Each does nothing when its result is current,
# needs no root, and writes only under .kindred/ and the tools' own caches.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
work=$root/.kindred
# Ends the names of the environment, its file, the build folder and the preset.
variant=
build=$work/build
# Takes the place of the variant's own.
preset=

say() { printf 'kindred: %s\n' "$*" >&2; }
die() {
    say "$@"
    exit 1
}

# Takes the CUDA variant if KINDRED_CUDA is 1, or if it is unset and there is an NVIDIA driver that
# can run it.
choose_variant() {
    local driver=0 cuda
    if nvidia-smi -L >/dev/null 2>&1; then
        cuda=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\([0-9]*\).*/\1/p') || true
        if ((${cuda:-0} >= 12)); then
            driver=1
        elif [[ ${KINDRED_CUDA:-} != 0 ]]; then
            say "The NVIDIA driver is too old for CUDA 12, which needs version 525 or later." \
                "Kindred uses the CPU until it is updated."
        fi
    fi
    case ${KINDRED_CUDA:-$driver} in
    0) ;;
    1)
        variant=-cuda
        build=$work/build-cuda
        # Conda would refuse CUDA's packages where it sees no driver.
        ((driver)) || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
        [[ -f $work/env-cuda/.made ]] ||
            say "Setting up for an NVIDIA GPU. KINDRED_CUDA=0 takes the smaller set-up for the CPU."
        ;;
    *) die "KINDRED_CUDA must be 0 or 1, not \"$KINDRED_CUDA\"." ;;
    esac
}

# Two set-ups at once would damage each other's environment and build.
lock_work_folder() {
    mkdir -p "$work" || die "Cannot write to $root: copy Kindred to a folder of your own."
    exec 9>"$work/lock"
    flock 9
}

unlock_work_folder() { exec 9>&-; }

# Prints the path of the program that makes environments.
find_conda() {
    type -P micromamba || type -P mamba || type -P conda ||
        die "Kindred needs micromamba, mamba or conda on PATH: install one as" \
            "https://mamba.readthedocs.io describes, then run this again."
}

# ensure_environment NAME FILE: creates .kindred/NAME from packaging/FILE.
ensure_environment() {
    local prefix=$work/$1 file=$root/packaging/$2 wanted tool
    # Conda writes its prefix into files, so a moved checkout needs a new environment.
    wanted="$prefix $(grep -v '^ *#' "$file" | cksum)"
    [[ -f $prefix/.made && $(<"$prefix/.made") == "$wanted" ]] && return
    tool=$(find_conda) || exit
    say "Installing the packages in packaging/$2, which takes a few minutes the first time."
    rm -rf "$prefix"
    "$tool" env create --yes --quiet --prefix "$prefix" --file "$file" >&2 ||
        die "The packages in packaging/$2 could not be installed: check the network and free space."
    printf '%s\n' "$wanted" >"$prefix/.made"
}

# Unpacks what conda-forge lacks from Debian's packages. Elsewhere CMake looks for installed copies.
ensure_debian_packages() {
    local packages=(libqcustomplot-dev libqcustomplot2.1-qt6 libcsv-dev libcsv3 dataset-fashion-mnist)
    local target=$work/debian scratch=$work/apt package
    [[ -f $target/.made && $(<"$target/.made") == "${packages[*]}" ]] && return
    type -P apt-get >/dev/null || return 0
    say "Fetching QCustomPlot, libcsv and the sample images from Debian."
    rm -rf "$target" "$scratch"
    mkdir -p "$target" "$scratch/lists/partial" "$scratch/cache/archives/partial"
    # Private lists and cache: a fresh machine has none, and the system's need root.
    local apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache"
        -o "APT::Sandbox::User=$(id -un)")
    (cd "$scratch" && "${apt[@]}" update && "${apt[@]}" download "${packages[@]}") >&2 ||
        die "apt-get could not fetch ${packages[*]}: check the network and your apt sources."
    for package in "$scratch"/*.deb; do
        dpkg-deb -x "$package" "$target"
    done
    rm -rf "$scratch"
    printf '%s\n' "${packages[*]}" >"$target/.made"
}

# Installs FFmpeg. The build links to it from where an installed Kindred has its own.
ensure_ffmpeg() {
    ensure_environment ffmpeg-env environment-ffmpeg.yml
}

# Runs a command with the environment's compiler and tools first on PATH.
in_environment() {
    env -u CFLAGS -u CXXFLAGS -u LDFLAGS -u LIBRARY_PATH -u CPATH PATH="$work/env$variant/bin:$PATH" \
        CCACHE_BASEDIR="$root" CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros \
        "$@"
}

# build_target TARGET: configures when needed and builds. Silent when there is nothing to do.
build_target() {
    if [[ ! -f $build/.made || $work/env$variant/.made -nt $build/.made ||
        $root/CMakePresets.json -nt $build/.made ]]; then
        say "Building, which takes several minutes the first time."
        rm -rf "$build"
        in_environment cmake -S "$root" --preset "${preset:-packaged$variant}" --log-level=WARNING >&2 ||
            die "CMake could not configure the build: see its message above."
        touch "$build/.made"
    fi
    mkdir -p "$build/libexec/kindred"
    ln -sfn "$work/ffmpeg-env" "$build/libexec/kindred/ffmpeg"
    in_environment ninja -C "$build" -j "$(nproc)" "$1" |
        sed -u '/^ninja: \(no work to do\|Entering directory\)/d' >&2 ||
        die "The build failed: see the compiler's message above."
}

# Installs the linters and the Python oracle that tests and benchmarks compare with.
ensure_test_tools() {
    ensure_environment test-env environment-test.yml
    export KINDRED_PYTHON=${KINDRED_PYTHON:-$work/test-env/bin/python}
}

# Installs the programs that tests read the exports with. FiftyOne is for the long forms alone.
ensure_readers() {
    local name=readers
    [[ -z ${KINDRED_ALL_TESTS:-} ]] || name=fiftyone
    ensure_environment "$name-env" "environment-$name.yml"
    export KINDRED_READERS_PYTHON=$work/$name-env/bin/python
}

# run_suites [CTEST ARGUMENTS]: ends with a list of the tests that were skipped inside a suite.
run_suites() {
    local status=0
    # A third suite fills the pauses of the other two. A thread that waits must then not spin.
    KMP_BLOCKTIME=0 "$work/env/bin/ctest" --test-dir "$build" --output-on-failure --parallel 3 "$@" ||
        status=$?
    sed -n 's/^SKIP *: \(kindred::test::\)\{0,1\}/Skipped: /p' "$build/Testing/Temporary/LastTest.log"
    return "$status"
}

export KINDRED_FASHION_MNIST=${KINDRED_FASHION_MNIST:-$work/debian/usr/share/datasets/fashion-mnist}
export KINDRED_TEST_DATA=${KINDRED_TEST_DATA:-$root/../shared/data}
