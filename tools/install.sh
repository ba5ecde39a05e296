#!/usr/bin/env bash
# Installs what is missing from each named group of tools.
#   conda, npm   checkers, peers and the playground's libraries, into .tools/
#   node         nothing if Node 20 or later is here, and otherwise conda
#   nodejs       nothing if any Node is here, and otherwise Debian's
#   the rest     Debian packages, as root or with sudo
set -euo pipefail
cd "$(dirname "$0")/.."

# Pinned, because a newer checker is stricter and would change the corpus's list of known failures.
conda_packages=(spirv-tools=2026.4 glslang=16.6 mesa-lavapipe=26.2 deno=2.8 nodejs=22)

fail() {
  echo "error: $*" >&2
  exit 1
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Where apt cannot be used, the same tools may have come from elsewhere, so the build is left to find out.
install_debian() {
  local missing=() as_root=(env DEBIAN_FRONTEND=noninteractive) package
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]}" >/dev/null; then
    echo "note: cannot run apt-get as root; assuming that you have the equivalents of: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" apt-get -qq install -y --no-install-recommends "${missing[@]}"
}

install_conda() {
  local stamp=.tools/conda/weft-packages
  [[ -f $stamp && $(<"$stamp") == "${conda_packages[*]}" ]] && return 0
  command -v micromamba >/dev/null ||
    fail "this needs micromamba on the PATH, to install ${conda_packages[*]}" \
      "from conda-forge into .tools/conda. Install micromamba and try again; 'make' and 'make test' work without it."
  echo "Installing ${conda_packages[*]}"
  rm -rf .tools/conda
  micromamba create -q -y -p "$PWD/.tools/conda" --override-channels -c conda-forge "${conda_packages[@]}"
  echo "${conda_packages[*]}" >"$stamp"
}

has_recent_node() {
  command -v npm >/dev/null && node -e 'process.exit(parseInt(process.versions.node) < 20)' 2>/dev/null
}

install_any_node() {
  command -v npm >/dev/null || install_debian nodejs npm
}

# Node finds packages only in a node_modules above the script, hence the link.
install_npm() {
  local stamp=.tools/node_modules/weft-lock.json
  ln -sfn .tools/node_modules node_modules
  cmp -s package-lock.json "$stamp" && return 0
  install_any_node
  mkdir -p .tools
  cp package.json package-lock.json .tools/
  (cd .tools && npm ci --ignore-scripts --no-audit --no-fund)
  cp package-lock.json "$stamp"
}

for group; do
  case $group in
    build) install_debian gcc libc6-dev cmake ninja-build spirv-headers libcjson-dev ;;
    test) install_debian libcmocka-dev libvulkan-dev mesa-vulkan-drivers spirv-tools glslang-tools g++ \
      libegl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri locales ;;
    lint) install_debian clang-format clang-tidy shellcheck ;;
    bench) install_debian libspirv-cross-c-shared-dev spirv-cross libvkd3d-dev hyperfine time ;;
    direct3d) install_debian wine wine64 gcc-mingw-w64-x86-64-win32 vkd3d-compiler ;;
    wasm) install_debian clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32 binaryen ;;
    coverage) install_debian gcovr ;;
    fuzz) install_debian clang-19 lld-19 libclang-rt-19-dev ;;
    install) install_debian pkgconf groff-base ;;
    packages)
      install_debian git dpkg-dev file zsh fish chromium libc6-dev-i386 lib32gcc-12-dev wine wine64 \
        gcc-mingw-w64-x86-64-win32
      ;;
    node) has_recent_node || install_conda ;;
    nodejs) install_any_node ;;
    rdna) install_debian clang-19 lld-19 llvm-19 ;;
    msl) install_debian clang-19 spirv-cross ;;
    conda) install_conda ;;
    npm) install_npm ;;
    *) fail "there is no group '$group'" ;;
  esac
done
