#!/usr/bin/env bash
# Installs the compiler, libraries and test tools into one folder, without root.
# Does nothing when that folder already matches environment.yml and this script.
set -euo pipefail

toolchain=$1
root=$(cd "$(dirname "$0")/.." && pwd)

duckdb_library=@duckdb/node-bindings-linux-x64@1.5.6-r.1
duckdb_header=duckdb@1.4.4 # the C API is stable, and the library's package has no header
duckdb_peer=duckdb==2.0.1  # the tests' oracle and the benchmark's peer

source "$root/scripts/conda.sh"

wanted=$(cat "$root/environment.yml" "$0" | cksum)
if is_current "$toolchain" "$wanted"; then
    exit 0
fi

command -v tar >/dev/null && command -v gzip >/dev/null ||
    fail "tar or gzip is missing: install them with your system's package manager."

mapfile -t packages < <(sed -n 's/^  - //p' "$root/environment.yml")
create_environment "$toolchain" "${packages[@]}"
export PATH="$toolchain/bin:$PATH"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# unpack PACKAGE MEMBER FOLDER: one file of an npm package.
unpack() {
    local archive
    archive=$(cd "$scratch" && npm pack --silent "$1") || fail "npm could not fetch $1: check the network."
    tar -xzOf "$scratch/$archive" "package/$2" >"$3/$(basename "$2")"
}

if [ -n "${DUCKDB_ROOT:-}" ]; then
    cp "$DUCKDB_ROOT/lib/libduckdb.so" "$toolchain/lib/"
    cp "$DUCKDB_ROOT/include/duckdb.h" "$toolchain/include/"
else
    unpack "$duckdb_library" libduckdb.so "$toolchain/lib"
    unpack "$duckdb_header" src/duckdb/src/include/duckdb.h "$toolchain/include"
fi
python -m pip install --quiet --root-user-action=ignore "$duckdb_peer" playwright==1.66.1 >&2

mark_current "$toolchain" "$wanted"
