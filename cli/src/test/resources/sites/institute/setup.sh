# An institute: associations for one partition, licences, no default memory, and billing by the dearest resource.
sed -i '/^DefMemPerCPU=/d' /etc/slurm/slurm.conf
sacctmgr -Q -i <<END
add qos fast Priority=10
add account vision Fairshare=2 QOS=normal,fast
add account speech
add account course GrpWall=10
add user alice account=vision partition=percpu Fairshare=5 MaxTRESPerJob=cpu=8
add user alice account=vision partition=gpu Fairshare=1 MaxWall=60 QOS=fast DefaultQOS=fast
add user bob account=vision
add user bob account=vision partition=gpu MaxTRESPerJob=gres/gpu=1
add user carol account=speech
add user dave account=course
add user root account=speech
quit
END
sleep 2
spend alice 6 -p percpu -c 4 -t 1 &
spend alice 3 -p gpu -c 2 --mem=1G -t 1 &
spend carol 8 -p pernode -c 8 --mem=1G -t 1 &
wait
