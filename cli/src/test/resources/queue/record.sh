#!/bin/bash
# Sets the scene of jobs.yaml on a real Slurm with the files of site/, and prints its answers to the commands of the
# recording on standard input. Run it as root on the controller, with the users alice, bob, carol and dave.
as() { setpriv --reuid "$1" --regid users --clear-groups env -C "/home/$1" HOME="/home/$1" USER="$1" "${@:2}"; }
submit() { as "$1" sbatch -Q "${@:2}" </dev/null; }
await() { for _ in {1..300}; do [[ $(squeue -h -r -t "$2" -j "$1" | wc -l) == "${3:-1}" ]] && return; sleep 0.5; done; }

# A line for each column of fields that end in |.
columns() { awk -F'|' '{ for (i = 1; i < NF; i++) c[i] = c[i] $i "|"; n = NF } END { for (i = 1; i < n; i++) print c[i] }'; }
export -f columns

scontrol create reservation ReservationName=course nodes=cpu04 users=carol starttime=now duration=3-0 >/dev/null
scontrol create reservation ReservationName=repair-of-rack nodes=cpu06 users=root flags=maint starttime=now duration=90 >/dev/null
scontrol create reservation ReservationName=upgrade nodes=gpu04 users=root starttime=now+9days duration=10 >/dev/null
scontrol update NodeName=cpu05 State=DOWN Reason=power-supply
scontrol update NodeName=gpu04 State=DRAIN Reason=new-cards
submit alice -J finished -p cpu -w cpu01 --wrap=true
submit bob -J broken -p cpu -w cpu01 --wrap='exit 3'
submit carol -J abandoned -p cpu -H --wrap=true
scancel 3
submit alice -J train-large-model -N2 --gres=gpu:a100:4 -c16 --mem=100G -t 36:00:00 -C ib --comment='first try' \
  --wrap='srun sleep 3000 & sleep 3; srun --overlap -N1 -n1 false; wait'
submit bob -J notebook --gpus=t4:1 --mem-per-gpu=2G --cpus-per-gpu=2 --tmp=2G -t 8:00:00 -o 'out-%x-%j' --wrap='sleep 3000'
submit bob -J small --nice=1 -p cpu -w cpu01 --wrap='sleep 3000'
await 1 CD; await 2 F; await 4,5,6 R 3
scontrol update NodeName=gpu03 State=DRAIN Reason=fan-replacement
submit dave -J waiting --gpus-per-node=a100:2 --wrap=true
submit alice -J evaluate -d afterok:4 --nice=5 -N2-3 -n4 --ntasks-per-node=2 --gpus-per-task=1 -x gpu04 \
  --mem-per-cpu=1536 --time-min=10 --deadline=now+30days --no-requeue --exclusive -e err-%j -i in.txt --wrap=true
submit dave -J held -H -p cpu -w cpu02 --mincpus=3 -t 90 -L matlab:2 --prefer=amd --exclusive=user --wrap=true
submit alice -J either -p debug,cpu -w cpu01 -c16 -t 20 --wrap=true
submit carol -J later -p cpu --reservation=course --begin=now+1day -t 10 --wrap=true
submit dave -J scattered -H -a 1,3,4,8,11,15,16,22,27,31,38,44,45,52,59,63,70,77,81,88,92,97,103,111,120 --wrap=true
scancel 12
submit carol -J sweep -p cpu -w cpu01 -a 0-5%2 -t 20 --wrap='sleep 3000'
await 13 R 2
sleep 40 # for backfill's plan
for node in $(sinfo -h -N -o %N); do scontrol update NodeName="$node" NodeHostname="$node"; done

while IFS= read -r line; do
  [[ $line == '$ '* ]] || continue
  echo "$line"
  as alice timeout 20 bash -c "${line#'$ '}" </dev/null 2>/tmp/errors | awk 1
  code=${PIPESTATUS[0]}
  awk 1 /tmp/errors
  ((code == 0)) || echo "exit $code"
done
