# A university: a tree of accounts with usage, budgets, and QOS of every kind.
sacctmgr -Q -i <<END
modify qos normal set Priority=100 Flags=DenyOnLimit MaxWall=1-0 MaxTRESPU=gres/gpu=4
add qos debug Priority=1000 MaxWall=30 MaxTRESPerJob=cpu=8 UsageFactor=2 MaxSubmitJobsPerUser=2
add qos long Priority=10 MaxWall=14-0 Flags=PartitionTimeLimit
add qos wide Priority=50 MinTRESPerJob=cpu=16 Flags=DenyOnLimit,PartitionMaxNodes
add qos award Priority=500 Flags=NoDecay GrpTRESMins=cpu=40
add qos gpupart MaxTRESPerJob=gres/gpu=2 MinTRESPerJob=gres/gpu=1
add qos over Priority=20 Flags=OverPartQOS MaxTRESPerJob=gres/gpu=4
add qos team MaxTRESPerAccount=cpu=12 MaxJobsPerAccount=2 MaxSubmitJobsPerAccount=3 MaxTRESMinsPerJob=cpu=600
add qos booked Flags=RequiresReservation
add qos double LimitFactor=2 MaxJobsAccruePerUser=5
add qos dear UsageFactor=3
add account science Fairshare=60
add account arts Fairshare=30 MaxWall=2:00:00 GrpSubmitJobs=4
add account grant Fairshare=10 GrpTRESMins=cpu=40 QOS=normal,dear
add account class GrpWall=3
add account physics parent=science Fairshare=3 GrpTRES=cpu=48 QOS=normal,debug,long,wide,award,over,team,booked,double
add account biology parent=science Fairshare=1 MaxTRESPerNode=cpu=8 QOS=normal,debug DefaultQOS=debug
add user alice account=physics Fairshare=2 Priority=10
add user bob account=physics MaxTRESPerJob=cpu=4 MaxTRESMinsPerJob=cpu=120
add user carol account=biology Priority=5
add user dave account=biology Fairshare=parent
add user erin account=arts
add user frank account=grant
add user alice account=grant
add user heidi account=class
quit
END
sleep 2
spend alice 20 -q award -c 32 -t 1 &
spend frank 30 -c 32 -t 1 &
spend erin 9 -p gpu --gres=gpu:1 -t 1 &
spend carol 4 -c 2 -t 1 &
spend bob 3 -c 2 -t 1 &
spend heidi 20 -t 1 &
wait
# slurmctld does not start while a partition names a QOS that is yet to be made.
sed -i '/^PartitionName=gpu /{/QOS=/!s/$/ QOS=gpupart/}' /etc/slurm/slurm.conf
