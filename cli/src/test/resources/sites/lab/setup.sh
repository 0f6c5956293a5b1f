# A lab that enforces nothing, does not count memory, and has two threads to a core.
sacctmgr -i >/dev/null <<END
add account group MaxTRESPerJob=cpu=2 MaxWall=10
add user alice account=group
quit
END
sleep 2
