# shellcheck shell=bash
# Builds the components and their images, and only those whose sources have changed.
source "$ROOT/scripts/command-line.sh"

SERVERS=(operator scheduler-extender device-plugin)
COMPONENTS=("${SERVERS[@]}" job-agent)
IMAGES=$ROOT/target/images
SERVER_MODULES=java.base,java.desktop,java.logging,java.management,java.naming,java.net.http,java.sql,java.xml
SERVER_MODULES+=,jdk.httpserver,jdk.jcmd,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs

# Sets BASES to the options that give Jib the base images of this machine.
name_bases() { BASES=("-Dimages.serverBase=tar://$(cached_image server-runtime)" "-Dimages.agentBase=tar://$(cached_image agent-runtime)"); }

# sources_of MODULE: its files and those of the modules that it depends on.
sources_of() {
  local other
  [ "$1" != job-agent ] || sources_of cli # its image brings the commands
  echo "$1/pom.xml" "$1/src/$([ "$1" = e2e ] && echo test || echo main)"
  sed -n '/<dependencies>/,$s|.*<artifactId>fairlead-\(.*\)</artifactId>.*|\1|p' "$1/pom.xml" |
    while read -r other; do sources_of "$other"; done
}

fingerprint() (
  cd "$ROOT" || exit
  {
    echo "${BASES[*]}" # so that an upgrade of the JDK or the C library reaches the images
    # shellcheck disable=SC2046
    find pom.xml scripts/{build,command-line}.sh $(sources_of "$1") -type f -print0 | sort -zu | xargs -0 sha256sum
  } | sha256sum
)

up_to_date() { [ -e "$IMAGES/$1.built" ] && [ -d "$ROOT/$1/target" ] && [ "$(<"$IMAGES/$1.built")" = "$2" ]; }

# build_modules MODULE...: brings the modules up to date, and the images of those that are components.
build_modules() {
  local module sum images=()
  local -A stale=()
  need_jdk
  name_bases
  for module; do
    sum=$(fingerprint "$module")
    up_to_date "$module" "$sum" || stale[$module]=$sum
  done
  ((${#stale[@]})) || return 0
  [ -z "${stale[job-agent]:-}" ] || stale[cli]=$(fingerprint cli)
  say "Building ${!stale[*]}"
  mkdir -p "$IMAGES" "$ROOT/e2e/target/classes" # the compiler warns of a module that has none
  quiet_maven -T2 package -Dmaven.test.skip -am -pl "$(IFS=, && echo "${!stale[*]}")"
  [ -z "${stale[cli]:-}" ] || package_command_line
  for module in "${COMPONENTS[@]}"; do [ -z "${stale[$module]:-}" ] || images+=("$module"); done
  ((${#images[@]} == 0)) || build_images "${images[@]}"
  for module in "${!stale[@]}"; do echo "${stale[$module]}" >"$IMAGES/$module.built"; done
}

# build_images COMPONENT...
build_images() {
  local component
  cache_images server-runtime agent-runtime
  name_bases
  for component; do lay_out "$component"; done
  jib buildTar "$@" "${BASES[@]}"
  for component; do mv "$IMAGE_WORK/$component.tar" "$IMAGES"; done
}

lay_out_operator() { cp -rp "$ROOT/operator/target/quarkus-app" "$1/app" && move_libraries "$@"; }

lay_out_scheduler_extender() { cp -rp "$ROOT/scheduler-extender/target/quarkus-app" "$1/app" && move_libraries "$@"; }

lay_out_device_plugin() {
  mkdir "$1/app"
  cp -rp "$ROOT"/device-plugin/target/{fairlead-device-plugin.jar,lib} "$1/app"
  move_libraries "$@"
}

build_packages() {
  need helm
  build_modules "${COMPONENTS[@]}" cli
  rm -rf "$ROOT/dist"
  mkdir -p "$ROOT/dist/images"
  cp "$IMAGES"/*.tar "$ROOT/dist/images"
  tar -C "$ROOT/target" --owner=0 --group=0 -czf "$ROOT/dist/fairlead-cli-$VERSION-linux-$ARCH.tar.gz" fairlead
  helm package "$ROOT/charts/fairlead" --destination "$ROOT/dist" >/dev/null 2> >(helm_complaints)
  say "Built"
  (cd "$ROOT" && du -h dist/*gz dist/images/*)
}

# push_images REGISTRY [SKOPEO_OPTION...]
push_images() {
  local component
  (($#)) || die "usage: ./dev push REGISTRY, such as registry.example.org/hpc"
  if [[ " $* " == *' --base'[\ =]* ]]; then
    push_on_base "$@"
    return
  fi
  [ -d "$ROOT/dist/images" ] || die "there are no images in dist/; run ./dev build first"
  need skopeo
  for component in "${COMPONENTS[@]}"; do
    # The policy is about whose images to trust, and these were made here.
    skopeo --insecure-policy copy --quiet "${@:2}" "docker-archive:$ROOT/dist/images/$component.tar" \
      "docker://${1%/}/fairlead/$component:$VERSION"
    echo "${1%/}/fairlead/$component:$VERSION"
  done
}

# push_on_base REGISTRY --base IMAGE [--insecure]: the servers for both architectures, and the agent for this machine's.
push_on_base() {
  [[ $1 != -* && ${2:-} == --base && ${3:--} != -* && ${*:4} =~ ^(--insecure)?$ ]] ||
    die "usage: ./dev push REGISTRY --base IMAGE [--insecure]"
  local repository=${1%/}/fairlead options=("-Dimages.registry=${1%/}/") tags tag agents=()
  [ -z "${4:-}" ] || options+=(-Djib.allowInsecureRegistries=true)
  need crane
  build_modules "${COMPONENTS[@]}"
  cache_images agent-runtime
  jib build "${SERVERS[@]}" "${options[@]}" -Dimages.serverBase="$3" -Djib.from.platforms=linux/amd64,linux/arm64 >&2
  jib build job-agent "${options[@]}" "${BASES[@]}" -Dimages.tag="$VERSION-$ARCH" >&2
  tags=$(crane ls "${@:4}" "$repository/job-agent")
  for tag in "$VERSION"-{amd64,arm64}; do
    if grep -qxF "$tag" <<<"$tags"; then
      agents+=(--manifest "$repository/job-agent:$tag")
    else
      echo "The agent is not there for ${tag##*-} yet. To add it, run this command on a machine of that architecture." >&2
    fi
  done
  crane index append "${@:4}" --docker-empty-base "${agents[@]}" --tag "$repository/job-agent:$VERSION" >&2
  for tag in "${COMPONENTS[@]/%/:$VERSION}"; do echo "$repository/$tag"; done
}
