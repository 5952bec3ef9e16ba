#!/usr/bin/env bash
# Grades programs in Kotlin and C#, in the sandbox and outside it. It needs `kotlinc`, and `dotnet` or
# Mono's `mcs`, on PATH, where any user can reach them.
set -euo pipefail
cd "$(dirname "$0")/.."

TILEJUDGE_TEST_SKIP_NOTHING=1 cargo test --test cli -- --ignored so_do_kotlin_and_csharp
