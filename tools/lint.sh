#!/usr/bin/env bash
# Runs every formatter, linter and type checker, and fails if any does. $1 holds compile_commands.json.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
build=$1
status=0

files() {
  find .ci bench cli examples include src tests tools web -type f \( "$@" \) -print0
}

check() {
  local name=$1
  shift
  echo "lint: $name"
  "$@" || status=1
}

# clang-tidy counts the warnings that it hides in system headers.
drop_counts() {
  sed -E '/^[0-9]+ warnings? generated\.$/d' >&2
}

check clang-format xargs -0 clang-format --dry-run -Werror < <(files -name '*.[ch]' -o -name '*.cpp')
check shellcheck xargs -0 shellcheck < <(files -name '*.sh' -o -path .ci/run)
check includes tools/check-includes.sh
check eslint node_modules/.bin/eslint --max-warnings 0 .
check tsc node_modules/.bin/tsc -p .
check clang-tidy xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p "$build" --quiet \
  --extra-arg=-Qunused-arguments < <(files -name '*.c' -not -path 'web/*') 2> >(drop_counts)
check "clang-tidy, for WebAssembly" clang-tidy --quiet web/wasm/*.c -- --target=wasm32-wasi -std=c11 \
  -D_XOPEN_SOURCE=700 -Iinclude -Icli 2> >(drop_counts)
exit "$status"
