kind: Qos
metadata: {name: flagged}
spec: {flags: [DenyOnLimit, EnforceUsageThreshold, NoReserve, OverPartQOS, PartitionMaxNodes, PartitionMinNodes,
               PartitionTimeLimit, Relative, RequiresReservation],
       noDecay: true, limitFactor: 2, usageThreshold: 0.5, preemptMode: Requeue, preemptExemptTime: 5m,
       maxTresRunMinsPerAccount: cpu=3, maxTresRunMinsPerUser: cpu=4}
