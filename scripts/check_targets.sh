#!/usr/bin/env bash
# Type-checks the crate, with warnings denied, for systems on which we cannot run it.
# The compiler comes from conda-forge, by way of micromamba, and goes into target/cross.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.96.0
toolchain=$PWD/target/cross/rust-$version
if [[ ! -x $toolchain/bin/cargo ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba: https://mamba.readthedocs.io" >&2
        exit 2
    fi
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        {rust,rust-src,rust-std-x86_64-pc-windows-msvc,rust-std-aarch64-apple-darwin}="$version"
fi

check() {
    echo "Checking for $1"
    PATH=$toolchain/bin:$PATH cargo clippy --quiet --locked --all-targets \
        --target-dir target/cross --target "$@" -- -D warnings
}
check x86_64-pc-windows-msvc
check aarch64-apple-darwin
# conda-forge has no standard library of this version for this target, so it is checked from source.
RUSTC_BOOTSTRAP=1 check aarch64-unknown-linux-gnu -Z build-std
