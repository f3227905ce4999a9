#!/usr/bin/env bash
# Usage: setup-services.sh FOLDER [GROUP | --service NAME]
# Installs, without root, the servers that one group of service tests needs, or that all of them need.
#
# tests/services/GROUP/needs names the group's services, one to a line. Each is installed into
# FOLDER/NAME by tests/services/recipes/NAME.sh, which sets `packages` and may define `finish`, to be run
# in that folder. A service is installed again when any file recipes/NAME.* changes.
set -euo pipefail

services=$(realpath --canonicalize-missing "$1")
root=$(cd "$(dirname "$0")/.." && pwd)
tests=$root/tests/services
source "$root/scripts/conda.sh"

install() (
    prefix=$services/$1
    wanted=$(cat "$tests/recipes/$1".* | cksum)
    if is_current "$prefix" "$wanted"; then
        exit 0
    fi
    finish() { :; }
    source "$tests/recipes/$1.sh"

    mkdir -p "$services"
    create_environment "$prefix" "${packages[@]}"
    cd "$prefix"
    PATH=$prefix/bin:$PATH finish
    mark_current "$prefix" "$wanted"
)

if [ "${2:-}" = --service ]; then
    install "$3"
    exit
fi

mapfile -t groups < <(cd "$tests" && dirname -- */needs)
if [ -n "${2:-}" ]; then
    printf '%s\n' "${groups[@]}" | grep -qxF -- "$2" ||
        fail "There is no group of service tests called '$2'. The groups are: ${groups[*]}."
    groups=("$2")
fi

for group in "${groups[@]}"; do
    for name in $(<"$tests/$group/needs"); do
        install "$name"
    done
done
