# shellcheck shell=bash
# Finds each program on the PATH, or else installs it into the cache: from conda-forge, or else from its makers.

TOOLS=$CACHE/tools
[[ :$PATH: == *:$TOOLS/bin:* ]] || export PATH=$TOOLS/bin:$PATH:/usr/sbin:/sbin
# Each version of Kubernetes has a folder of its own, so that runs on different ones can share the cache.
KUBERNETES_BIN=$TOOLS/kubernetes-$KUBERNETES_VERSION/bin
[[ :$PATH: == *:$KUBERNETES_BIN:* ]] || PATH=$KUBERNETES_BIN:$PATH

case $(uname -m) in
  aarch64) ARCH=arm64 JDK_ARCH=aarch64 ;;
  *) ARCH=amd64 JDK_ARCH=x64 ;;
esac

# need PROGRAM...
need() {
  local program
  for program; do
    ! find_or_install "$program" || continue
    case $program in
      lua | promtool | skopeo | docker-registry)
        die "$program is not on the PATH, and could not be installed. On Debian and Ubuntu: sudo apt-get update && sudo apt-get install $(debian_package_of "$program")"
        ;;
      *) die "no suitable $program is on the PATH, and one could be installed neither from conda-forge (which takes micromamba or conda) nor from its makers (which takes curl)" ;;
    esac
  done
}

find_or_install() {
  ! usable "$1" || return 0
  echo "Installing $1 into $TOOLS" >&2
  from_conda_forge "$1" >&2 || from_debian "$1" >&2 || from_makers "$1" >&2
  hash -r
  usable "$1"
}

usable() {
  has "$1" || return 1
  case $1 in
    mvn) compgen -G "$(dirname "$(readlink -f "$(command -v mvn)")")/../lib/maven-core-3.9*" >/dev/null ;;
    containerd) [[ ! $(containerd --version) =~ \ v?1\.[0-6]\. ]] ;; # CDI came with 1.7
    etcd) [[ ! $(etcd --version) =~ Version:\ 3\.[0-4]\. ]] ;;      # streamed lists need 3.5
    helm) [[ $(helm version --short 2>/dev/null) == v4.* ]] ;;
    helm3) [[ $(helm3 version --short 2>/dev/null) == v3.* ]] ;;
    kind) [[ $(kind version) == 'kind v0.31.'* ]] ;; # each release has node images of its own
    # It supports a server that is one minor version away.
    kubectl) [[ $(kubectl version --client 2>&1) =~ v1\.([0-9]+)\. ]] && (((BASH_REMATCH[1] - KUBERNETES_MINOR) ** 2 <= 1)) ;;
    kube*) [[ $("$1" --version) == *"v1.$KUBERNETES_MINOR."* ]] ;;
  esac
}

# put_on_path FILE [NAME]
put_on_path() {
  local name=${2:-${1##*/}} bin=$TOOLS/bin
  [[ $name != kube* ]] || bin=$KUBERNETES_BIN
  [ -x "$1" ] && mkdir -p "$bin" && ln -sf "$1" "$bin/$name"
}

from_conda_forge() {
  case $1 in
    mvn) conda_package maven=3.9 --no-deps && put_on_path "$TOOLS/maven-3.9/opt/maven/bin/mvn" ;;
    kubectl) conda_program "kubernetes-client=$KUBERNETES_VERSION" "$1" ;;
    kubelet | kube-proxy) conda_program "kubernetes-node=$KUBERNETES_VERSION" "$1" ;;
    kube-*) conda_program "kubernetes-server=$KUBERNETES_VERSION" "$1" ;;
    helm) conda_program kubernetes-helm=4.2.0 helm ;;
    helm3) conda_program kubernetes-helm=3 helm helm3 ;;
    coredns) conda_program coredns=1.8.4 coredns ;;
    kind) conda_program kubernetes-kind=0.31.0 kind ;;
    crane) conda_program crane=0.21.6 crane ;;
    shellcheck | actionlint | skopeo | lua) conda_program "$1" "$1" ;;
    *) return 1 ;;
  esac
}

# conda_program PACKAGE=VERSION PROGRAM [NAME]
conda_program() { conda_package "$1" && put_on_path "$TOOLS/${1/=/-}/bin/$2" "${3:-$2}"; }

# conda_package PACKAGE=VERSION [OPTION...]: installs it into $TOOLS/PACKAGE-VERSION.
conda_package() {
  local prefix=$TOOLS/${1/=/-} client
  [ ! -e "$prefix/installed" ] || return 0
  client=$(command -v micromamba || command -v conda) || return 1
  rm -rf "$prefix"
  MAMBA_ROOT_PREFIX=$TOOLS/conda "$client" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" &&
    touch "$prefix/installed"
}

debian_package_of() {
  case $1 in
    lua) echo lua5.4 ;;
    promtool) [[ $(apt-cache show promtool 2>/dev/null) == *Filename:* ]] && echo promtool || echo prometheus ;; # older releases have it there
    *) echo "$1" ;;
  esac
}

# They are unpacked, since installing them would take root and start their servers.
from_debian() {
  local into=$TOOLS/debian-$1
  [[ $1 == promtool || $1 == docker-registry || $1 == lua ]] && has apt-get && rm -rf "$into" && mkdir -p "$into" || return 1
  [ "$EUID" != 0 ] || apt-get -qq update
  env -C "$into" apt-get -qq -o APT::Sandbox::User=root download "$(debian_package_of "$1")" &&
    dpkg -x "$into"/*.deb "$into" && put_on_path "$into/usr/bin/${1/lua/lua5.4}" "$1"
}

from_makers() {
  local url into=$TOOLS/release-$1 releases=releases/download
  case $1 in
    mvn)
      url=https://archive.apache.org/dist/maven/maven-3/3.9.11/binaries/apache-maven-3.9.11-bin.tar.gz
      download "$url" "$url.sha512" "$into" && put_on_path "$into/apache-maven-3.9.11/bin/mvn"
      ;;
    kube*)
      url=https://dl.k8s.io/release/v$KUBERNETES_VERSION/bin/linux/$ARCH/$1 into+=-$KUBERNETES_VERSION
      download "$url" "$url.sha256" "$into" && put_on_path "$into/$1"
      ;;
    helm | helm3)
      url=https://get.helm.sh/helm-v$([ "$1" = helm ] && echo 4.2.0 || echo 3.19.0)-linux-$ARCH.tar.gz
      download "$url" "$url.sha256sum" "$into" && put_on_path "$into/linux-$ARCH/helm" "$1"
      ;;
    kind)
      url=https://github.com/kubernetes-sigs/kind/$releases/v0.31.0/kind-linux-$ARCH
      download "$url" "$url.sha256sum" "$into" && put_on_path "$into/kind-linux-$ARCH" kind
      ;;
    crane)
      url=https://github.com/google/go-containerregistry/$releases/v0.21.6
      download "$url/go-containerregistry_Linux_${ARCH/amd64/x86_64}.tar.gz" "$url/checksums.txt" "$into" && put_on_path "$into/crane"
      ;;
    coredns)
      url=https://github.com/coredns/coredns/$releases/v1.12.1/coredns_1.12.1_linux_$ARCH.tgz
      download "$url" "$url.sha256" "$into" && put_on_path "$into/coredns"
      ;;
    containerd)
      url=https://github.com/containerd/containerd/$releases/v1.7.27/containerd-1.7.27-linux-$ARCH.tar.gz
      download "$url" "$url.sha256sum" "$into" && put_containerd_on_path "$into/bin"
      ;;
    etcd)
      url=https://github.com/etcd-io/etcd/$releases/v3.5.21
      download "$url/etcd-v3.5.21-linux-$ARCH.tar.gz" "$url/SHA256SUMS" "$into" && put_on_path "$into/etcd-v3.5.21-linux-$ARCH/etcd"
      ;;
    *) return 1 ;;
  esac
}

put_containerd_on_path() { put_on_path "$1/ctr" && put_on_path "$1/containerd-shim-runc-v2" && put_on_path "$1/containerd"; }

# download URL CHECKSUMS_URL DIRECTORY: unpacks an archive there, or saves a program, if its checksum is a published one.
download() {
  local file=$3/${1##*/} published digest=sha256sum
  [[ $2 != *.sha512 ]] || digest=sha512sum
  rm -rf "$3" && mkdir -p "$3" && published=$(curl -fsSL "$2") && curl -fsSL -o "$file" "$1" || return 1
  if [[ $published != *"$($digest <"$file" | cut -d' ' -f1)"* ]]; then
    rm "$file"
    die "the checksum of $1 is not the one in $2"
  fi
  case $file in
    *.tar.gz | *.tgz) tar -xzf "$file" -C "$3" && rm "$file" ;;
    *) chmod +x "$file" ;;
  esac
}

debian_packages() {
  has apt-get || die "please install what Debian calls $*"
  [ "$EUID" = 0 ] || die "please run: sudo apt-get install $*"
  echo "Installing Debian's $*" >&2
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null
}

# The tests build a stand-in for NVIDIA's driver, and link parts of it statically.
need_c_compiler() { [[ $(gcc -print-file-name=libc.a 2>/dev/null) == /* ]] || debian_packages gcc libc6-dev; }

# The tests of history and of the dashboard run against the real things.
need_test_servers() {
  local packages=() chromium=chromium
  ! grep -qsx ID=ubuntu /etc/os-release || chromium='chromium-browser' # which installs the snap
  has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || packages+=(postgresql)
  has chromium || packages+=("$chromium" fonts-dejavu-core)
  ((${#packages[@]} == 0)) || debian_packages "${packages[@]}"
}

find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$(dirname "$(readlink -m "$(command -v javac || echo /)")")/.." /usr/lib/jvm/* \
    "$TOOLS/openjdk-25/lib/jvm" "$TOOLS"/release-jdk/*; do
    if [ -x "$home/bin/jlink" ] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      JAVA_HOME=$(readlink -f "$home")
      export JAVA_HOME
      [[ $PATH == "$JAVA_HOME/bin:"* ]] || PATH=$JAVA_HOME/bin:$PATH
      return 0
    fi
  done
  return 1
}

need_jdk() {
  ! find_jdk || return 0
  local url=https://github.com/adoptium/temurin25-binaries/releases/download/jdk-25.0.1%2B8/OpenJDK25U-jdk_${JDK_ARCH}_linux_hotspot_25.0.1_8.tar.gz
  echo "Installing JDK 25 into $TOOLS" >&2
  conda_package openjdk=25 >&2 || download "$url" "$url.sha256.txt" "$TOOLS/release-jdk" || true
  find_jdk || die "JDK 25 was not found and could not be installed; install one and set JAVA_HOME"
}

need_maven() {
  need_jdk
  need mvn
}

maven() {
  need_maven
  (cd "$ROOT" && mvn -B -ntp "$@")
}

# Maven's own --quiet would hide the compiler's warnings, which fail the build.
quiet_maven() { maven -Dorg.slf4j.simpleLogger.defaultLogLevel=warn "$@"; }
