#!/bin/sh
# Starts the agent, or a command under the name of this link, in an image of which only /bin/sh is known.
root=/fairlead
home=$root/agent
name=${0##*/}

# If the input is closed, the first file that Java opens would take its place.
{ true 3<&0; } 2>/dev/null || exec </dev/null

# A shell may drop variables, such as bash's exported functions, so Java is handed those that this one was started with.
variables=$root/run/environment.$$
[ -d $root/run ] || variables=/tmp/.fairlead-environment.$$
# One that was killed before Java took its file may have had this process id.
while [ -e $variables ]; do variables=$variables.0; done
(umask 077 && set -C && command -p cat /proc/$$/environ >$variables) || exit
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS LD_AUDIT LD_LIBRARY_PATH LD_PRELOAD
# Without a locale the JVM mangles non-ASCII text, and it would keep USR2 for itself.
{ export LC_ALL=C.UTF-8 LOCPATH=$home/locale _JAVA_SR_SIGNUM=62 MALLOC_ARENA_MAX=1; } 2>/dev/null

# Moving the archive of classes would copy it into memory that cannot be reclaimed, 7 MiB of it.
java() {
  exec $home/java/bin/loader --library-path $home/libc $home/java/bin/java \
    -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:CICompilerCount=1 -XX:-UsePerfData -Xlog:disable -Xss512k \
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
    -Djdk.lang.Process.launchMechanism=FORK -Dfairlead.environment=$variables "$@"
}

# The compiler's own memory is never given back, and these options spare it 5 MiB.
agent() {
  java -Xms2m -Xmn1m -Xmx256m --enable-native-access=ALL-UNNAMED -XX:C1MaxInlineSize=25 \
    -XX:CompileCommand=quiet -XX:CompileCommand=exclude,jdk.internal.classfile.impl.StackMapGenerator::processBlock \
    -cp "$home/fairlead-job-agent.jar:$home/protocol.jar:$home/core.jar" dev.fairlead.agent.Agent "$@"
}

if [ -e $root/job/briefing ]; then
  # A job may end itself without any right to the API.
  case "$name $*" in
    agent\ *) agent "$@" ;;
    srun\ *) agent srun "$@" ;;
    "sattach"*" ${SLURM_JOB_ID-}."* | "sattach"*" ${SLURM_ARRAY_JOB_ID-}_${SLURM_ARRAY_TASK_ID-}."*) agent sattach "$@" ;;
    "scontrol requeue ${SLURM_JOB_ID-}" | "scontrol requeue ${SLURM_ARRAY_JOB_ID-}_${SLURM_ARRAY_TASK_ID-}") agent requeue ;;
    "scancel ${SLURM_JOB_ID-}" | "scancel ${SLURM_ARRAY_JOB_ID-}_${SLURM_ARRAY_TASK_ID-}") agent cancel ;;
  esac
fi
case $name in *fairlead) ;; *) set -- "$name" "$@" ;; esac
java -Xmx512m -jar $home/fairlead-cli.jar "$@"
