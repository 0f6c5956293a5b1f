# A lab that enforces nothing, does not count memory, and has two threads to a core.
sacctmgr -Q -i <<END
add account group MaxTRESPerJob=cpu=2 MaxWall=10
add user alice account=group
quit
END
sleep 2
sed -i '/^AccountingStorageEnforce=/d; /^DefMemPerCPU=/d' /etc/slurm/slurm.conf
