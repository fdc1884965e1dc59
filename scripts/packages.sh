# shellcheck shell=bash
# shellcheck disable=SC2034
# What Knoll needs from Debian or Ubuntu, and how to get it. The other scripts source this from the repository's root.

build_packages=(g++ cmake ninja-build ccache pkg-config
  libhwy-dev libglm-dev libtomlplusplus-dev libfmt-dev libexpected-dev libutfcpp-dev libfast-float-dev unicode-data
  libgdal-dev
  libpng-dev zlib1g-dev libtiff-dev libopenexr-dev libtinygltf-dev nlohmann-json3-dev libpugixml-dev libcli11-dev
  libmeshoptimizer-dev libdraco-dev
  libepoxy-dev libegl-dev libegl-mesa0 libgl1-mesa-dri libgles2 libopengl0
  qt6-base-dev libqt6opengl6-dev qt6-qpa-plugins fonts-dejavu-core)
test_libraries=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libstb-dev)
test_packages=("${test_libraries[@]}" glslang-tools gdal-bin
  locales tiled xvfb xauth xdotool assimp-utils openmpi-bin groff-base zsh dpkg-dev file)
command -v npm >/dev/null || test_packages+=(npm)
lint_packages=(git clang-19 clang-format-19 clang-tidy-22 shellcheck)
clang_packages=(clang-19 libc++-19-dev libc++abi-19-dev)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
arm64_packages=(g++-aarch64-linux-gnu qemu-user)
windows_packages=(g++-mingw-w64-x86-64-posix wine wine64)
godot_packages=(xvfb xauth libstb-dev)
unity_packages=(glslang-tools python3 mypy flake8)
importer_packages=(blender python3-numpy mypy flake8)

# The packages that decide whether a system is new enough, and their least versions.
least_versions=('g++=4:12' 'libtiff-dev=4.5' 'libgdal-dev=3.6' 'libhwy-dev=1.0.3')

# Fails if apt offers only too old a version of one of those.
check_system_age() {
  local entry offered
  for entry in "${least_versions[@]}"; do
    offered=$(LC_ALL=C apt-cache policy "${entry%=*}" 2>/dev/null | awk '$1 == "Candidate:" { print $2; exit }')
    [[ $offered == [0-9]* ]] || continue
    dpkg --compare-versions "$offered" lt "${entry#*=}" || continue
    echo "This system is too old: Knoll needs ${entry%=*} ${entry#*=} or later, and apt offers $offered." >&2
    echo "It builds on Debian 12, Ubuntu 24.04, and anything newer. Nothing was installed." >&2
    return 1
  done
}

# One name a line. A package may also stand in for others that a newer system has merged into it.
installed_packages() {
  dpkg-query -W -f='${db:Status-Status} ${Package}, ${Provides}\n' | sed -n 's/^installed //p' | tr , '\n' |
    awk '{ print $1 }'
}

# need PRESET PACKAGE...: installs those that are missing. Without apt it names them, and lets CMake try.
need() {
  local preset=$1 package installed missing=() as_root=()
  shift
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [ -f build/build.ninja ] && return 0
    cat >&2 <<TEXT
This is not Debian or Ubuntu, so nothing is installed for you. Knoll needs your system's equivalents of:
  $*
Then build it with:
  cmake --preset $preset
  cmake --build --preset $preset
Trying that now.
TEXT
    return 0
  fi
  installed=$(installed_packages)
  for package in "$@"; do
    grep -qxF -- "$package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -eq 0 ] && return 0
  check_system_age || return 1
  echo "Installing: ${missing[*]}" >&2
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || echo "Could not update the package lists; trying with the old ones." >&2
  check_system_age || return 1
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# from_conda NAME PACKAGE: installs a package of conda-forge into the cache folder, and prints where.
from_conda() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/knoll/$1
  if [ ! -d "$folder/conda-meta" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "This needs '$2' from conda-forge. Install micromamba, and run it again." >&2
      return 1
    fi
    echo "Installing $2 into $folder" >&2
    micromamba create -y -q -p "$folder" --override-channels -c conda-forge "$2" >&2 || return
  fi
  echo "$folder"
}

# Readers that we did not write: Khronos's glTF validator, three.js, and a JSON Schema validator.
need_readers() {
  cmp -s tests/tools/package-lock.json tests/tools/node_modules/.installed && return 0
  echo "Installing the npm packages in tests/tools/package.json" >&2
  (cd tests/tools && npm ci --silent --no-audit --no-fund && cp package-lock.json node_modules/.installed)
}

# link_headers FOLDER: links the headers of the runtime's dependencies into it.
link_headers() { ln -sf /usr/include/{fast_float,fmt,glm,hwy,nlohmann,stb,tiny_gltf.h,tl,toml++,utf8cpp} "$1"/; }

# configure_preset PRESET [OPTION...]: for a build of the runtime alone.
configure_preset() {
  # A cross-compiler may see the headers of the runtime's dependencies, but not the rest of this system's.
  mkdir -p build-headers
  link_headers build-headers
  cmake --preset "$@" -U 'KNOLL_INCLUDE_*' >/dev/null
}

cores() { getconf _NPROCESSORS_ONLN; }
