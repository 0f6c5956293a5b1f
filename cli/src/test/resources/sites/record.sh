#!/bin/bash
# Records what a real Slurm makes of a site of this folder, for MigrationTest.
#
#   record.sh SITE
#
# Run it as root on a throw-away Slurm 24.11 that has the site's slurm.conf, gres.conf and users, and no accounts.
# It runs SITE/setup.sh, collects SITE/files as docs/slurm-sites/migrating.md says, and writes Slurm's answer to each line of
# SITE/submissions.txt, which is a user and the options of sbatch, to SITE/answers.txt.
set -uo pipefail
cd "$1" || exit

as() { setpriv --reuid "$1" --regid users --clear-groups env USER="$1" "${@:2}"; }
submit() { as "$1" sbatch --parsable -D /tmp -o /dev/null "${@:2}"; }
field() { grep -oP "(?<=\\s)$1=\\K\\S*" <<<"$job" | head -1; }
drain() { while [[ -n $(squeue -h -t R,CG,CF) ]]; do sleep 0.1; done; }
spend() { submit "$1" "${@:3}" -W --wrap="sleep $2" >/dev/null; }

# shellcheck disable=SC1091
source setup.sh
drain
# Fair share is worked out anew, and then stands for the PriorityCalcPeriod.
scontrol reconfigure
sleep 5

mkdir -p files && cp /etc/slurm/{slurm,gres}.conf files/
sacctmgr dump lab file=files/accounts.cfg >/dev/null 2>&1
sed -i '/^#/d' files/accounts.cfg
sacctmgr -P show qos >files/qos.txt
sacctmgr -P show qos format=Name,LimitFactor,MinPrioThreshold,GrpJobsAccrue,MaxJobsAccruePU,MaxJobsAccruePA >>files/qos.txt
sshare -a -m -P >files/usage.txt
scontrol show assoc_mgr flags=assoc,qos >files/budgets.txt
SLURM_TIME_FORMAT=%FT%T%z scontrol show reservation >files/reservations.txt

grep -v '^#' submissions.txt | while read -r user options; do
  [[ -n $user ]] || continue
  # shellcheck disable=SC2086
  if said=$(submit "$user" $options --wrap=true 2>&1 </dev/null); then
    id=$(tail -1 <<<"$said")
    for _ in {1..100}; do
      job=$(scontrol -o show job "$id" | head -1)
      [[ $(field JobState) == PENDING && $(field Reason) == None ]] || break
      sleep 0.1
    done
    if [[ $(field JobState) == PENDING ]]; then
      answer="waits $(field Reason)"
    else
      answer="runs $(field Partition) $(field Account) $(field QOS) $(field TimeLimit) $(field Priority) $(field AllocTRES)"
    fi
    scancel "$id" 2>/dev/null
    drain
  else
    answer="refused $(head -1 <<<"$said" | sed 's/^sbatch: error: //; s/^Batch job submission failed: //')"
  fi
  echo "$user $options => $answer"
done >answers.txt
