# Sourced by the set-up scripts: installs packages from conda-forge into a folder, without root.

fail() {
    echo "$1" >&2
    exit 1
}

# is_current FOLDER STAMP
is_current() {
    [ "$(cat "$1/.ready" 2>/dev/null)" = "$2" ]
}

# mark_current FOLDER STAMP
mark_current() {
    echo "$2" >"$1/.ready"
}

# create_environment FOLDER PACKAGE...: replaces an earlier environment there, but nothing else.
create_environment() {
    local prefix=$1 installer log
    shift
    [ "$(uname -sm)" = "Linux x86_64" ] || fail "Reckoner builds on x86-64 Linux: use such a machine or container."
    installer=$(command -v micromamba || command -v mamba || command -v conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
    [ -n "$installer" ] ||
        fail "micromamba (or mamba or conda) is missing: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"

    if [ -e "$prefix" ]; then
        [ -d "$prefix/conda-meta" ] || rmdir "$prefix" 2>/dev/null ||
            fail "$prefix holds other files: set TOOLCHAIN to a new folder."
        rm -rf "$prefix"
    fi
    echo "Installing $prefix (once)" >&2
    log=$("$installer" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" 2>&1) ||
        fail "$log"
}
