# The site on which recorded.txt was made.
kind: List
items:
  - kind: NodeProfile
    metadata: {name: n1}
    spec: {nodeNames: [n1], cpus: 8, memory: 16000Mi, gpus: 2, features: [fast]}
  - kind: NodeProfile
    metadata: {name: n2}
    spec: {nodeNames: [n2], cpus: 8, memory: 16000Mi, gpus: 2}
  - kind: Partition
    metadata: {name: main}
    spec: {default: true, image: any, maxTime: 10h, defaultTime: 1h}
  - kind: Partition
    metadata: {name: short}
    spec: {image: any, maxTime: 30m, maxNodes: 1}
  - kind: Qos
    metadata: {name: capped}
    spec: {limits: {maxSubmitJobs: 3}}
  - kind: Qos
    metadata: {name: brief}
    spec: {limits: {maxWall: 10m, maxTresPerJob: cpu=2}}
  - kind: Account
    metadata: {name: physics}
    spec: {qos: [normal, capped, brief], users: [{name: alice}, {name: bob}]}
  - kind: Account
    metadata: {name: optics}
    spec: {users: [{name: alice}]}
  - kind: Account
    metadata: {name: closed}
    spec: {}
