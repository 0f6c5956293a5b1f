# The site on which limits.txt was recorded.
apiVersion: fairlead.dev/v1alpha1
kind: SchedulingPolicy
metadata: {name: default}
spec: {licenses: "matlab:3,ansys", usage: {maxTres: true}, priority: {fairShare: 0}}
---
apiVersion: fairlead.dev/v1alpha1
kind: NodeProfile
metadata: {name: n1}
spec: {nodeNames: [n1], cpus: 8, memory: 16Gi, gpus: 2, weight: 1, features: [old]}
---
apiVersion: fairlead.dev/v1alpha1
kind: NodeProfile
metadata: {name: n2}
spec: {nodeNames: [n2], cpus: 8, memory: 16Gi, gpus: 2, weight: 2, features: [fast]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: main}
spec: {default: true, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: small}
spec: {maxTime: 60, maxNodes: 1, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: wide}
spec: {minNodes: 2, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: capped}
spec: {qos: cap, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: share}
spec: {nodes: n1, qos: halfpart, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: own}
spec: {nodes: n1, exclusiveUser: true, billingWeights: "cpu=1,gres/gpu=0"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Partition
metadata: {name: billed}
spec: {billingWeights: "cpu=1,mem=1G,gres/gpu=3,license/matlab=10"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: cap}
spec: {limits: {maxTresPerJob: cpu=2}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: halfpart}
spec: {flags: [Relative], limits: {grpTres: cpu=50}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: half}
spec: {flags: [Relative], limits: {maxTresPerJob: cpu=25, maxTresPerUser: gres/gpu=60}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: wall}
spec: {limits: {grpWall: 100m}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: queue}
spec: {limits: {grpSubmitJobs: 2}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: mins}
spec: {limits: {maxTresMinsPerJob: "cpu=100,gres/gpu=10,mem=100000,node=80"}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: least}
spec: {minTresPerJob: "cpu=2,gres/gpu=1,mem=2048"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: twonodes}
spec: {minTresPerJob: node=2}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: pa}
spec: {maxTresPerAccount: "cpu=4,gres/gpu=1,mem=6000"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: panode}
spec: {maxTresPerAccount: node=1}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: pajobs}
spec: {maxJobsPerAccount: 1, maxSubmitJobsPerAccount: 2}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: runmins}
spec: {maxTresRunMinsPerAccount: "cpu=150,gres/gpu=20", maxTresRunMinsPerUser: "cpu=100,gres/gpu=10"}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: deny}
spec: {flags: [DenyOnLimit], limits: {maxTresPerUser: cpu=4, grpTres: gres/gpu=1, maxWall: 60m}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: denymin}
spec: {flags: [DenyOnLimit], minTresPerJob: cpu=2}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: denyassoc}
spec: {flags: [DenyOnLimit]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: over}
spec: {flags: [OverPartQOS], limits: {maxTresPerJob: cpu=4}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: under}
spec: {limits: {maxTresPerJob: cpu=4}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: lift}
spec: {flags: [PartitionTimeLimit, PartitionMaxNodes, PartitionMinNodes]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: resv}
spec: {flags: [RequiresReservation]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: double}
spec: {limitFactor: 2}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: noresv}
spec: {flags: [NoReserve]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Qos
metadata: {name: lic}
spec: {limits: {maxTresPerUser: license/matlab=1}}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: root}
spec: {qos: [normal, half, wall, queue, mins, least, twonodes, pa, panode, pajobs, runmins, deny,
   denymin, denyassoc, over, under, lift, resv, double, noresv, lic]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: lab}
spec: {users: [{name: alice}, {name: bob}]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: other}
spec: {users: [{name: carol}]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: sub}
spec: {parent: lab, users: [{name: dave}]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: small}
spec: {limits: {grpTres: cpu=2}, users: [{name: erin}]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: walled}
spec: {limits: {grpWall: 100m, grpSubmitJobs: 3, maxTresMinsPerJob: cpu=200}, users: [{name: frank}]}
---
apiVersion: fairlead.dev/v1alpha1
kind: Account
metadata: {name: parts}
spec: {users: [
   {name: grace, partition: small, shares: 3, limits: {maxJobs: 1}},
   {name: grace, partition: billed, limits: {maxTresPerJob: cpu=2}},
   {name: heidi, limits: {maxJobs: 2}},
   {name: heidi, partition: small, limits: {maxJobs: 1}}]}
