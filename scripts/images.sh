# shellcheck shell=bash
# Lays out the files of container images, which Jib then builds as images/pom.xml says. No daemon takes part.
# Jib stores a symbolic link as a copy of its target.

IMAGE_WORK=$ROOT/target/jib

# lay_out IMAGE: has the function lay_out_IMAGE fill the folders of two layers: the image's own files, and its libraries.
lay_out() {
  local work=$IMAGE_WORK/$1
  rm -rf "$work"
  mkdir -p "$work"/{files,libraries}
  "lay_out_${1//-/_}" "$work/files" "$work/libraries"
  # Jib knows a layer again by the times of its files and folders.
  find "$work/libraries" -type d -exec touch -d @0 {} +
}

# jib build|buildTar IMAGE... [-DPROPERTY=VALUE...]: pushes the images, or writes each to $IMAGE_WORK/IMAGE.tar.
jib() {
  local word words=()
  for word in "${@:2}"; do
    [[ $word == -* ]] || word=com.google.cloud.tools:jib-maven-plugin:$1@$word
    words+=("$word")
  done
  mkdir -p "$IMAGE_WORK/classes" # Jib wants the folder, even for a project without any
  quiet_maven --file images/pom.xml -Djib.disableUpdateChecks=true -Djib.configDirectory="$CACHE/jib" \
    -Djib.baseImageCache="$CACHE/jib" -Djib.from.platforms="linux/$ARCH" \
    -Dimages.work="$IMAGE_WORK" -Dimages.version="$VERSION" "${words[@]}"
}

# cached_image IMAGE: the archive of an image that is made from this machine's programs, and that all checkouts share.
# The function inputs_of_IMAGE prints what it depends on.
cached_image() {
  echo "$CACHE/images/$1-$("inputs_of_${1//-/_}" | cat - "$ROOT/images/pom.xml" "${BASH_SOURCE[0]}" | sha256sum | cut -c1-16).tar"
}

# cache_images IMAGE... [-DPROPERTY=VALUE...]: builds those that the cache lacks.
cache_images() {
  local word archive options=()
  local -A missing=()
  for word; do
    if [[ $word == -* ]]; then
      options+=("$word")
    else
      archive=$(cached_image "$word")
      [ -e "$archive" ] || missing[$word]=$archive
    fi
  done
  ((${#missing[@]})) || return 0
  for word in "${!missing[@]}"; do lay_out "$word"; done
  jib buildTar "${!missing[@]}" "${options[@]}" >&2
  mkdir -p "$CACHE/images"
  for word in "${!missing[@]}"; do
    mv "$IMAGE_WORK/$word.tar" "${missing[$word]}.$$" # in two steps, as the first may be a copy
    mv "${missing[$word]}.$$" "${missing[$word]}"
    rm -r "${IMAGE_WORK:?}/$word"
  done
}

# system_libraries NAME...: the paths of those that lie beside the C library.
system_libraries() {
  local libc name
  libc=$(ldd /bin/sh | grep -oP '\s\K/\S+/libc\.so\.6')
  for name; do [ ! -e "${libc%/*}/$name" ] || echo "${libc%/*}/$name"; done
}

# libraries_of PROGRAM...: the paths of the loader and of the shared libraries that they need.
libraries_of() { { ldd "$@" 2>/dev/null || true; } | sed -nE 's|.*\s(/\S+) \(0x.*|\1|p' | sort -u; }

# copy_libraries ROOT <PATHS: copies them to where the loader looks by default.
copy_libraries() {
  local library libc
  libc=$(system_libraries libc.so.6)
  while read -r library; do
    if [[ $library == */ld-linux* ]]; then
      install -D "$library" "$1$library"
    elif [ ! -e "$1/opt/java/lib/${library##*/}" ]; then
      install -D "$library" "$1${libc%/*}/${library##*/}"
    fi
  done
}

# record_packages ROOT <PATHS: names the packages that these files came from, where scanners look in a distroless image.
record_packages() {
  local file package packages='' status=$1/var/lib/dpkg/status.d
  while read -r file; do
    file=$(readlink -f "$file")
    # dpkg knows a file under /lib or under /usr/lib, though one is a link to the other.
    packages+=$({ dpkg-query --search "$file" "${file#/usr}" 2>/dev/null || true; } | sed -nE 's|^(\S+): /.*|\1|p')$'\n'
  done
  if [[ $packages != *[a-z]* ]]; then
    echo "dpkg does not know this machine's C library, so scanners will not see it in the images. See docs/platform-teams/images.md." >&2
    return
  fi
  mkdir -p "$status"
  grep . <<<"$packages" | sort -u | while read -r package; do
    dpkg-query --status "$package" >"$status/${package%:*}"
    file=/usr/share/doc/${package%:*}/copyright
    [ ! -e "$file" ] || install -D "$file" "$1$file"
  done
  for file in /etc/{os-release,debian_version,lsb-release}; do [ ! -e "$file" ] || install -D "$file" "$1$file"; done
}

# java_runtime DIRECTORY MODULES
java_runtime() {
  local said
  if [ -d "$JAVA_HOME/jmods" ] || [[ $(jlink --help) == *'run-time image enabled'* ]]; then
    said=$(jlink --add-modules "$2" --output "$1" --no-header-files --no-man-pages --compress zip-6 --generate-cds-archive 2>&1) || die "jlink: $said"
  else
    echo "The JDK in $JAVA_HOME has nothing for jlink to work from, so the images get its whole runtime." >&2
    mkdir -p "$1/bin"
    cp -L "$JAVA_HOME"/bin/{java,jcmd} "$1/bin"
    cp -rL "$JAVA_HOME"/{conf,legal,lib,release} "$1"
  fi
  rm -f "$1"/lib/{src.zip,ct.sym} "$1"/lib/server/classes_*.jsa
}

# cached_runtime MODULES: prints the folder of a JRE of these modules.
cached_runtime() {
  local folder
  folder=$CACHE/layers/java-$({ cat "$JAVA_HOME/release" && declare -f java_runtime && echo "$1"; } | sha256sum | cut -c1-16)
  if [ ! -d "$folder" ]; then
    mkdir -p "${folder%/*}"
    java_runtime "$folder.$$" "$1"
    mv -T "$folder.$$" "$folder"
  fi
  echo "$folder"
}

# Without a locale the JVM turns non-ASCII arguments and file names into question marks.
locale_files() { [ ! -d /usr/lib/locale/C.utf8 ] || echo /usr/lib/locale/C.utf8; }

server_libraries() {
  libraries_of "$JAVA_HOME/bin/java" "$JAVA_HOME"/lib/{server/libjvm,libzip,libjimage}.so
  # NVIDIA's libraries, which come from the node at run time, link against these.
  system_libraries libdl.so.2 libm.so.6 libpthread.so.0 librt.so.1 libutil.so.1 libgcc_s.so.1
}

inputs_of_server_runtime() { echo "$SERVER_MODULES" && server_libraries | xargs -d '\n' cksum "$JAVA_HOME/release"; }

lay_out_server_runtime() {
  mkdir -p "$1"/{etc,opt,tmp}
  cp -rL "$(cached_runtime "$SERVER_MODULES")" "$1/opt/java"
  server_libraries | copy_libraries "$1"
  locale_files | xargs -r cp -rL --parents -t "$1"
  { server_libraries && locale_files; } | record_packages "$1"
  printf '%s\n' root:x:0:0::/: fairlead:x:65532:65532::/tmp: >"$1/etc/passwd"
}

agent_libraries() { libraries_of "$JAVA_HOME/bin/java" "$JAVA_HOME"/lib/{server/libjvm,libzip,libjimage,libnet,libnio,libsyslookup}.so; }

inputs_of_agent_runtime() { echo "$COMMAND_LINE_MODULES" && agent_libraries | xargs -d '\n' cksum "$JAVA_HOME/release"; }

lay_out_agent_runtime() {
  local home=$1/opt/agent library
  grep -qa posix_spawn_file_actions_addclosefrom_np "$(system_libraries libc.so.6)" ||
    die "the job agent takes this machine's C library, and needs glibc 2.34 or later"
  mkdir -p "$home"/{libc,locale}
  cp -rL "$(cached_runtime "$COMMAND_LINE_MODULES")" "$home/java"
  agent_libraries | while read -r library; do
    if [[ $library == */ld-linux* ]]; then
      install "$library" "$home/java/bin/loader" # the JVM looks for its home beside the program that runs
    elif [ ! -e "$home/java/lib/${library##*/}" ]; then
      install "$library" "$home/libc"
    fi
  done
  locale_files | xargs -r cp -rL -t "$home/locale"
  { agent_libraries && locale_files; } | record_packages "$1"
}

# move_libraries FILES LIBRARIES: moves the jars of other projects into the layer that seldom changes.
move_libraries() {
  local jars
  mapfile -t jars < <(env -C "$1" find . -path '*/lib/*.jar' ! -name '*fairlead*')
  env -C "$1" cp -p --parents -t "$2" "${jars[@]}"
  env -C "$1" rm "${jars[@]}"
}
