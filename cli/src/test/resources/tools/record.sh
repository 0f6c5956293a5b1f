#!/bin/bash
# Sets the scene of the recordings on a real Slurm, and prints its answers to the commands of commands.txt or json.txt on
# standard input. Those that need a reservation, or name a policy with --from, are answered last.
#
# Run it as root on a throw-away cluster that has the lines of slurm/, no accounts yet, and the users alice, bob, carol
# and dave.
questions=$(sed -n 's/^\$ //p')

as() { setpriv --reuid "$1" --regid users --clear-groups env -C "/home/$1" HOME="/home/$1" USER="$1" "${@:2}"; }
submit() { printf '#!/bin/sh\n%s\n' "$3" | as "$1" sbatch -Q -J "$2" "${@:4}"; }
await() { for _ in {1..300}; do [[ $(squeue -h -r -t "$2" -j "$1" | wc -l) == "${3:-1}" ]] && return; sleep 0.5; done; }
change() { sacctmgr -i -Q "$@" >/dev/null; }

# Takes grep's arguments, which choose the commands.
ask() {
  grep "$@" <<<"$questions" | while IFS= read -r line; do
    echo "\$ $line"
    as alice timeout 20 bash -fc "${line/ --from=*.yaml/}" </dev/null 2>&1 | awk NF
  done
}

change add account physics parent=root fairshare=60
change add account biology parent=root fairshare=40
change add user alice,bob account=physics fairshare=1
change add user carol account=biology fairshare=3
change add user dave account=biology fairshare=parent
change modify user bob set MaxJobs=1

submit alice finished 'srun sleep 1' --gres=gpu:v100:1
submit bob broken 'exit 3' -p cpu -w cpu01
submit carol abandoned 'sleep 999' -p cpu -w cpu01
await 1 CD; await 2 F; await 3 R
as carol scancel 3
await 3 CA
submit alice train-large-model 'srun sleep 9999' -N2 --gres=gpu:a100:4 -c32 --mem=100G -t 36:00:00 -o slurm-%j.out
submit bob notebook 'sleep 9999' --gres=shard:2 -t 8:00:00
await 5 R
submit bob second true -p cpu
submit carol sweep 'sleep 9999' -a 0-9%2 --gres=gpu:t4:1 -t 20
await 7 R 2
submit dave waiting true --gres=gpu:a100:2
submit alice behind true --gres=gpu:a100:1
submit alice evaluate true -d afterok:4
submit dave held true -H
scontrol update NodeName=gpu04 State=DRAIN Reason=fan-replacement
scontrol update NodeName=cpu02 State=DOWN Reason=power-supply
sleep 6 # for backfill's plan
ask -vE -e '--from=|show res($| --)'

scontrol create reservation ReservationName=fans starttime=now+1hour duration=120 nodes=cpu01 users=alice flags=maint >/dev/null
ask -E 'show res($| --)'

flags=denyonlimit,enforceusagethreshold,noreserve,overpartqos,partitionmaxnodes,partitionminnodes,partitiontimelimit
change add qos flagged flags=$flags,relative,requiresreservation,nodecay limitfactor=2 usagethreshold=0.5 \
  preemptmode=requeue preemptexempttime=5:00 maxtresrunminsperaccount=cpu=3 maxtresrunminsperuser=cpu=4
ask flagged.yaml
change delete qos flagged

limits=(maxwall=60 grpjobs=7 grptresmins=cpu=100 grptresrunmins=cpu=50 grpwall=90 grpsubmit=11 maxtresmins=cpu=77)
change add qos high "${limits[@]}" priority=5 grptres=cpu=10,mem=10G,gres/gpu=2 maxtrespu=cpu=4 maxjobspu=2 \
  maxsubmitjobsperuser=5 maxtres=node=2 maxtrespernode=cpu=3 gracetime=30 flags=nodecay,denyonlimit usagefactor=2 \
  preempt=normal mintres=cpu=1 maxjobspa=3 maxsubmitjobsperaccount=6 maxtrespa=cpu=8
change modify account physics set "${limits[@]}" grptres=cpu=10,mem=10G,node=3 maxjobs=4 maxsubmit=9 maxtres=cpu=5 \
  maxtrespernode=cpu=2 qos+=high defaultqos=normal priority=3
change add user alice account=biology partition=gpu
ask site.yaml
