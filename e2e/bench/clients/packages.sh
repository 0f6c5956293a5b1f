# shellcheck shell=bash
# Installs each client, unmodified, into a folder of its own in the cache.

CLIENTS=(lightning ray snakemake submitit torchrun dask parsl batchtools mpich pmi2 openmpi)

# install_client NAME: prints the folder whose bin/ has its programs.
install_client() {
  case $1 in
    submitit) conda_client submitit python=3.12 ;;
    dask) conda_client dask-jobqueue python=3.12 ;;
    torchrun | lightning) conda_client lightning pytorch-cpu python=3.12 ;;
    mpich) need_c_compiler && conda_client mpich ;;
    pmi2) need_c_compiler && conda_client mpich=4.2 'mpich=4.2=h*' ;; # the builds named external are empty
    openmpi) need_c_compiler && conda_client openmpi=5 ;;
    parsl) conda_client parsl python=3.12 ;;
    ray) conda_client ray-core python=3.12 ;;
    batchtools) conda_client r-batchtools ;;
    snakemake) debian_client snakemake ;;
    *) die "there is no client $1; choose from ${CLIENTS[*]}" ;;
  esac
}

conda_client() {
  conda_package "$@" >&2 || die "$1 could not be installed from conda-forge, which takes micromamba or conda"
  echo "$TOOLS/${1/=/-}"
}

# Unpacks the package with all that it needs, as for a machine that has nothing: jobs do not see this one's Python.
debian_client() {
  local into=$TOOLS/debian-$1 packages package
  if [ ! -e "$into/installed" ]; then
    has apt-get || die "$1 comes from Debian, which takes apt-get"
    rm -rf "$into" && mkdir -p "$into"
    [ "$EUID" != 0 ] || apt-get -qq update
    mapfile -t packages < <(apt-get --simulate --no-install-recommends -o Dir::State::status=/dev/null install "$1" |
      awk '$1 == "Inst" {print $2}')
    env -C "$into" apt-get -qq -o APT::Sandbox::User=root download "${packages[@]}" >&2 || die "$1 could not be downloaded"
    for package in "$into"/*.deb; do dpkg -x "$package" "$into" && rm "$package"; done
    touch "$into/installed"
  fi
  echo "$into/usr"
}
