# The policy under which the answers with --from were recorded.
kind: SchedulingPolicy
metadata: {name: default}
spec: {licenses: 'matlab:4'}
---
kind: NodeProfile
metadata: {name: cpu}
spec: {nodeNames: [cpu01], cpus: 16, memory: 64000Mi}
---
kind: Partition
metadata: {name: gpu}
spec: {}
---
kind: Qos
metadata: {name: high}
spec:
  {priority: 5, graceTime: 30s, noDecay: true, flags: [DenyOnLimit], usageFactor: 2, preempt: [normal],
   minTresPerJob: cpu=1, maxJobsPerAccount: 3, maxSubmitJobsPerAccount: 6, maxTresPerAccount: cpu=8,
   limits: {maxWall: 1h, grpTres: 'cpu=10,mem=10G,gres/gpu=2', maxTresPerUser: cpu=4, maxJobs: 2, maxSubmitJobs: 5,
            maxTresPerJob: node=2, maxTresPerNode: cpu=3, grpJobs: 7, grpTresMins: cpu=100, grpTresRunMins: cpu=50,
            grpWall: 90m, grpSubmitJobs: 11, maxTresMinsPerJob: cpu=77}}
---
kind: Account
metadata: {name: root}
spec: {users: [{name: root}]}
---
kind: Account
metadata: {name: physics}
spec:
  {shares: 60, qos: [normal, high], defaultQos: normal, priority: 3,
   users: [{name: alice, default: true}, {name: bob, limits: {maxJobs: 1}}],
   limits: {grpTres: 'cpu=10,mem=10G,node=3', maxWall: 1h, maxJobs: 4, maxSubmitJobs: 9, maxTresPerJob: cpu=5,
            maxTresPerNode: cpu=2, grpJobs: 7, grpTresMins: cpu=100, grpTresRunMins: cpu=50, grpWall: 90m,
            grpSubmitJobs: 11, maxTresMinsPerJob: cpu=77}}
---
kind: Account
metadata: {name: biology}
spec: {shares: 40, users: [{name: alice, partition: gpu}, {name: carol, shares: 3}, {name: dave, shares: parent}]}
