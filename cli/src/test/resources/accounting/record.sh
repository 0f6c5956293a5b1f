#!/bin/bash
# Runs the jobs of jobs.yaml on real Slurm, moves them to fixed times of yesterday, and puts each question (a line of
# standard input that starts with "$ ") to it as alice. Yesterday is written 2030-01-01 in questions and answers.
#
# Run it as root on a throw-away cluster named lab that has the nodes of site/slurm.conf, the accounts of
# site/accounts.cfg and a local MariaDB. It rewrites that cluster's accounting database.
set -u
day=$(date -d yesterday +%F) today=$(date +%F)
questions=$(sed -n 's/^\$ //p')

as() { runuser -u "$1" -- env -C "/home/$1" "${@:2}" </dev/null; }
submit() { as "$1" sbatch -Q "${@:2}"; }
await() { until [[ $(squeue -h -t all -j "$1" -o %t | sort -u) == "$2" ]]; do sleep 1; done; }
sql() { mariadb --no-defaults slurm_acct_db -e "$1"; }
at() { date -d "$day $1" +%s; }
move() { # CONDITION SUBMIT ELIGIBLE START END: a time that Slurm has left unset stays so
  sql "update lab_job_table set time_submit=$(at "$2"),
    time_eligible=if(time_eligible between 1 and 4e9, $(at "$3"), time_eligible),
    time_start=if(time_start between 1 and 4e9, $(at "$4"), time_start),
    time_end=if(time_end, $(at "$5"), 0) where $1"
}

submit alice -J train --gres=gpu:2 -c4 --mem=8G -t 4:00:00 -C 'amd&ib' -w gpu01 --comment=first -o out-%j.txt --wrap=true
submit bob -J broken -p cpu -w cpu01 -t 30 --mem=1500 -e /tmp/%x.err -i /dev/zero --wrap='exit 3'
await 1 CD; await 2 F
submit carol -J abandoned -p cpu -N2 -c4 -t 600 --wrap='sleep 900'
await 3 R
submit dave -J impatient -p cpu -N2 -c16 -t 60 --wrap=true
submit alice -J again -p cpu -w cpu02 -c2 -t 300 --wrap='[ "$SLURM_RESTART_COUNT" ] || sleep 900'
await 5 R
as dave scancel 4; as carol scancel 3; scontrol requeue 5
await 5 PD; scontrol update job=5 StartTime=now; await 5 CD
submit carol -J long -N2 --gres=gpu:4 -c30 -t 2-0 --wrap='sleep 900'
await 6 R
submit dave -J waiting --gres=gpu:1 -c2 -t 60 --wrap=true
submit alice -J held -H -t 10 --wrap=true
submit erin -J beam -p cpu -w cpu01 -c8 -t 45 --wrap=true
submit alice -J dropped -H -t 10 --wrap=true
as alice scancel 10
submit alice -J sweep -a 1-3 --gres=gpu:1 -t 20 --wrap=true
await 9 CD
scontrol update node=cpu02 state=down reason=fan
sleep 15
scontrol shutdown slurmctld; sleep 5

move id_job=1 08:00 08:00 08:10 10:10
move id_job=2 09:00 09:00 09:00 09:20
move id_job=3 09:00 09:00 09:30 12:00
move id_job=4 09:40 09:40 11:00 11:00
move 'id_job=5 and state<>3' 10:00 10:00 10:00 11:00
move 'id_job=5 and state=3' 11:00 11:00 11:30 13:00
move id_job=6 14:00 14:00 14:00 14:00
move id_job=7 15:00 15:00 15:00 15:00
move id_job=8 15:30 15:30 15:30 15:30
move id_job=9 15:40 15:50 15:55 16:25
move id_job=10 16:00 16:00 16:30 16:30
move 'id_job>10' 22:00 22:00 22:00 22:00
sql "update lab_step_table s join lab_job_table j using (job_db_inx) set s.time_start=j.time_start, s.time_end=j.time_end;
  delete from lab_event_table where time_end > 0;
  update lab_event_table set time_start=if(node_name='', $(at 00:00), $(at 18:00));
  update lab_assoc_table set creation_time=$(at 00:00)"
sacctmgr -i rollup "$day" "$today" >&2

while read -r question; do
  echo "\$ $question"
  asked=${question//2030-01-01/$day}
  as alice bash -c "${asked//2030-01-02/$today}" 2>&1 || echo "exit $?"
done <<<"$questions" | sed -E "s/$day/2030-01-01/g; s/$today/2030-01-02/g; s/ +\$//"
