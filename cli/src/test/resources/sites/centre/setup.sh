# A computing centre: reservations, and partitions that give whole nodes or need a reservation.
sacctmgr -Q -i <<END
add account school Fairshare=2
add account pupils parent=school
add account staff
add user alice account=staff
add user bob account=pupils Fairshare=3
add user carol account=staff Fairshare=2 MaxTRESPerJob=cpu=8
modify qos normal set Flags=DenyOnLimit
quit
END
sleep 2
spend alice 3 -c 8 -t 1 &
spend bob 2 -c 2 -t 1 &
wait
until=EndTime=2035-01-01T00:00:00
scontrol create reservation Reservation=Spring_Course StartTime=now $until Accounts=school Nodes=r1
scontrol create reservation Reservation=demo StartTime=now $until Users=alice,carol PartitionName=teaching NodeCnt=1
scontrol create reservation Reservation=cores StartTime=now $until Users=alice Nodes=r3 CoreCnt=4
scontrol create reservation Reservation=repair StartTime=now $until Users=root Nodes=m1 Flags=MAINT,IGNORE_JOBS
scontrol create reservation Reservation=later StartTime=2036-01-01T08:00:00 Duration=120 Users=alice Nodes=c2 Flags=DAILY
scontrol create reservation Reservation=others StartTime=2037-01-01T08:00:00 Duration=120 Users=-alice Nodes=c1
scontrol create reservation Reservation=both StartTime=2038-01-01T08:00:00 Duration=infinite Users=alice Accounts=staff Nodes=c1
