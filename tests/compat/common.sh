# shellcheck shell=bash disable=SC2034,SC2154
# What the scripts here share. Makefile.am sets the variables. They work in a scratch folder.
set -euxo pipefail
library=$top_builddir/compat/.libs/libclfftw.so
built=$top_builddir/tests/compat
[ -e "$library" ] || exit 77 # configured with --disable-shared

unset CLFFTW_ROUTE CLFFTW_LOG
ulimit -c 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# usage: lacks PATTERN FILE
lacks() {
    ! grep -E -- "$1" "$2"
}
