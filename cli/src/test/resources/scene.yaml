# The nodes and jobs among which the commands of e2e/src/test/resources/commands.txt were recorded, at noon.
nodes:
  - metadata: {name: cpu01}
    status:
      capacity: {cpu: 16, memory: 64000Mi}
      allocatable: {cpu: 16, memory: 64000Mi, pods: 110}
      conditions: [{type: Ready, status: 'True'}]
  - metadata: {name: cpu02}
    status:
      capacity: {cpu: 16, memory: 64000Mi}
      allocatable: {cpu: 16, memory: 64000Mi, pods: 110}
      conditions: [{type: Ready, status: 'False', message: power-supply}]
  - metadata: {name: gpu01}
    status:
      capacity: {cpu: 32, memory: 256000Mi}
      allocatable: {cpu: 32, memory: 256000Mi, pods: 110, fairlead.dev/gpu: 4}
      conditions: [{type: Ready, status: 'True'}]
  - metadata: {name: gpu02}
    status:
      capacity: {cpu: 32, memory: 256000Mi}
      allocatable: {cpu: 32, memory: 256000Mi, pods: 110, fairlead.dev/gpu: 4}
      conditions: [{type: Ready, status: 'True'}]
  - metadata: {name: gpu03}
    status:
      capacity: {cpu: 24, memory: 128000Mi}
      allocatable: {cpu: 24, memory: 128000Mi, pods: 110, fairlead.dev/gpu: 4}
      conditions: [{type: Ready, status: 'True'}]
  - metadata: {name: gpu04, annotations: {fairlead.dev/drain: 'fan-replacement [admin@2030-01-02T11:58:00]'}}
    status:
      capacity: {cpu: 16, memory: 128000Mi}
      allocatable: {cpu: 16, memory: 128000Mi, pods: 110, fairlead.dev/gpu: 2, fairlead.dev/shard: 8}
      conditions: [{type: Ready, status: 'True'}]
  # These are in no partition, but the recorded priorities count them in the cluster's size.
  - metadata: {name: node1}
    status:
      capacity: {cpu: 64, memory: 256Gi}
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
      conditions: [{type: Ready, status: 'True'}]
  - metadata: {name: node2}
    status:
      capacity: {cpu: 64, memory: 256Gi}
      allocatable: {cpu: 64, memory: 256Gi, pods: 110}
      conditions: [{type: Ready, status: 'True'}]

inventories:
  - metadata: {name: gpu01}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu01-0, type: a100, memoryMiB: 81920}
        - {index: 1, uuid: GPU-gpu01-1, type: a100, memoryMiB: 81920}
        - {index: 2, uuid: GPU-gpu01-2, type: a100, memoryMiB: 81920}
        - {index: 3, uuid: GPU-gpu01-3, type: a100, memoryMiB: 81920}
  - metadata: {name: gpu02}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu02-0, type: a100, memoryMiB: 81920}
        - {index: 1, uuid: GPU-gpu02-1, type: a100, memoryMiB: 81920}
        - {index: 2, uuid: GPU-gpu02-2, type: a100, memoryMiB: 81920}
        - {index: 3, uuid: GPU-gpu02-3, type: a100, memoryMiB: 81920}
  - metadata: {name: gpu03}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu03-0, type: v100, memoryMiB: 16384}
        - {index: 1, uuid: GPU-gpu03-1, type: v100, memoryMiB: 16384}
        - {index: 2, uuid: GPU-gpu03-2, type: t4, memoryMiB: 16384}
        - {index: 3, uuid: GPU-gpu03-3, type: t4, memoryMiB: 16384}
  - metadata: {name: gpu04}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu04-0, type: l4, memoryMiB: 24576, shards: 4}
        - {index: 1, uuid: GPU-gpu04-1, type: l4, memoryMiB: 24576, shards: 4}

jobs:
  - metadata: {name: finished, namespace: lab, uid: '1', resourceVersion: '1', creationTimestamp: '2030-01-02T08:00:00Z'}
    spec: {user: alice, script: '#!/bin/sh', gres: ['gpu:1']}
    status:
      id: 1
      user: alice
      account: physics
      qos: normal
      partition: gpu
      state: Completed
      endTime: 2030-01-02T08:01:00Z
      attempts:
        - number: 1
          partition: gpu
          account: physics
          qos: normal
          chargedUser: alice
          scheduledTime: 2030-01-02T08:00:00Z
          startTime: 2030-01-02T08:00:00Z
          timeLimitSeconds: 3600
          stopTime: 2030-01-02T08:01:00Z
          endTime: 2030-01-02T08:01:00Z
          outcome: Completed
          exitCode: 0
          nodes:
            - name: gpu03
              tasks: 1
              cpus: 1
              memoryMiB: 1024
              cards:
                - {index: 0, uuid: GPU-gpu03-0, type: v100, mode: gpu, count: 1, of: 1}
  - metadata: {name: broken, namespace: lab, uid: '2', resourceVersion: '1', creationTimestamp: '2030-01-02T09:00:00Z'}
    spec: {user: bob, script: '#!/bin/sh', partition: cpu}
    status:
      id: 2
      user: bob
      account: physics
      qos: normal
      partition: cpu
      state: Failed
      endTime: 2030-01-02T09:01:00Z
      attempts:
        - number: 1
          partition: cpu
          account: physics
          qos: normal
          chargedUser: bob
          scheduledTime: 2030-01-02T09:00:00Z
          startTime: 2030-01-02T09:00:00Z
          stopTime: 2030-01-02T09:01:00Z
          endTime: 2030-01-02T09:01:00Z
          outcome: Failed
          reason: NonZeroExitCode
          exitCode: 3
          nodes:
            - {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}
  - metadata: {name: abandoned, namespace: lab, uid: '3', resourceVersion: '1', creationTimestamp: '2030-01-02T10:00:00Z'}
    spec: {user: carol, script: '#!/bin/sh', partition: cpu}
    status:
      id: 3
      user: carol
      account: biology
      qos: normal
      partition: cpu
      state: Cancelled
      endTime: 2030-01-02T10:01:00Z
      request: {value: 'cancel #by=carol', accepted: true}
      attempts:
        - number: 1
          partition: cpu
          account: biology
          qos: normal
          chargedUser: carol
          scheduledTime: 2030-01-02T10:00:00Z
          startTime: 2030-01-02T10:00:00Z
          stopTime: 2030-01-02T10:01:00Z
          endTime: 2030-01-02T10:01:00Z
          outcome: Cancelled
          exitCode: 143
          nodes:
            - {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}
  - metadata: {name: train, namespace: lab, uid: '4', resourceVersion: '1', creationTimestamp: '2030-01-02T11:50:00Z'}
    spec: {user: alice, script: '#!/bin/sh', jobName: train-large-model, nodes: 2, gres: ['gpu:a100:4'], cpusPerTask: 32,
           memory: 100Gi, timeLimit: 36h, workingDirectory: /home/alice, output: slurm-%j.out}
    status:
      id: 4
      user: alice
      account: physics
      qos: normal
      partition: gpu
      state: Running
      eligibleTime: 2030-01-02T11:50:00Z
      attempts:
        - number: 1
          partition: gpu
          account: physics
          qos: normal
          chargedUser: alice
          scheduledTime: 2030-01-02T11:55:00Z
          startTime: 2030-01-02T11:55:00Z
          timeLimitSeconds: 129600
          priority: 3623
          nodes:
            - name: gpu01
              tasks: 1
              cpus: 32
              memoryMiB: 102400
              cards:
                - {index: 0, uuid: GPU-gpu01-0, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 1, uuid: GPU-gpu01-1, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 2, uuid: GPU-gpu01-2, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 3, uuid: GPU-gpu01-3, type: a100, mode: gpu, count: 1, of: 1}
            - name: gpu02
              tasks: 1
              cpus: 32
              memoryMiB: 102400
              cards:
                - {index: 0, uuid: GPU-gpu02-0, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 1, uuid: GPU-gpu02-1, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 2, uuid: GPU-gpu02-2, type: a100, mode: gpu, count: 1, of: 1}
                - {index: 3, uuid: GPU-gpu02-3, type: a100, mode: gpu, count: 1, of: 1}
  - metadata: {name: notebook, namespace: lab, uid: '5', resourceVersion: '1', creationTimestamp: '2030-01-02T11:55:00Z'}
    spec: {user: bob, script: '#!/bin/sh', gres: ['shard:2'], timeLimit: 8h}
    status:
      id: 5
      user: bob
      account: physics
      qos: normal
      partition: gpu
      state: Running
      attempts:
        - number: 1
          partition: gpu
          account: physics
          qos: normal
          chargedUser: bob
          scheduledTime: 2030-01-02T11:55:00Z
          startTime: 2030-01-02T11:55:00Z
          timeLimitSeconds: 28800
          priority: 6032
          nodes:
            - name: gpu04
              tasks: 1
              cpus: 1
              memoryMiB: 1024
              cards:
                - {index: 0, uuid: GPU-gpu04-0, type: l4, mode: shard, count: 2, of: 4}
  - metadata: {name: second, namespace: lab, uid: '6', resourceVersion: '1', creationTimestamp: '2030-01-02T11:59:00Z'}
    spec: {user: bob, script: '#!/bin/sh', partition: cpu}
    status:
      id: 6
      user: bob
      account: physics
      qos: normal
      partition: cpu
      state: Pending
      reason: AssocMaxJobsLimit
      message: Account physics allows one user 1 running jobs.
      eligibleTime: 2030-01-02T11:59:00Z
  - metadata: {name: sweep, namespace: lab, uid: '7', resourceVersion: '1', creationTimestamp: '2030-01-02T11:55:00Z'}
    spec: {user: carol, script: '#!/bin/sh', array: 0-9%2, gres: ['gpu:t4:1'], timeLimit: 20m}
    status:
      id: 7
      user: carol
      account: biology
      qos: normal
      partition: gpu
      timeLimit: '20:00'
      state: Running
      reason: JobArrayTaskLimit
      eligibleTime: 2030-01-02T11:55:00Z
      array: {tasks: {Running: 0-1, Pending: 2-9}}
      attempts:
        - number: 1
          partition: gpu
          account: biology
          qos: normal
          chargedUser: carol
          scheduledTime: 2030-01-02T11:55:00Z
          startTime: 2030-01-02T11:55:00Z
          task: 0
          timeLimitSeconds: 1200
          priority: 8532
          nodes:
            - name: gpu03
              tasks: 1
              cpus: 1
              memoryMiB: 1024
              cards:
                - {index: 2, uuid: GPU-gpu03-2, type: t4, mode: gpu, count: 1, of: 1}
        - number: 2
          partition: gpu
          account: biology
          qos: normal
          chargedUser: carol
          scheduledTime: 2030-01-02T11:55:00Z
          startTime: 2030-01-02T11:55:00Z
          task: 1
          timeLimitSeconds: 1200
          priority: 8532
          nodes:
            - name: gpu03
              tasks: 1
              cpus: 1
              memoryMiB: 1024
              cards:
                - {index: 3, uuid: GPU-gpu03-3, type: t4, mode: gpu, count: 1, of: 1}
  - metadata: {name: waiting, namespace: lab, uid: '17', resourceVersion: '1', creationTimestamp: '2030-01-02T11:59:00Z'}
    spec: {user: dave, script: '#!/bin/sh', gres: ['gpu:a100:2']}
    status:
      id: 17
      user: dave
      account: biology
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: Resources
      message: It is next in line.
      eligibleTime: 2030-01-02T11:59:00Z
  - metadata: {name: behind, namespace: lab, uid: '18', resourceVersion: '1', creationTimestamp: '2030-01-02T11:59:00Z'}
    spec: {user: alice, script: '#!/bin/sh', gres: ['gpu:a100:1']}
    status:
      id: 18
      user: alice
      account: physics
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: Priority
      message: Jobs of higher priority come first.
      eligibleTime: 2030-01-02T11:59:00Z
  - metadata: {name: evaluate, namespace: lab, uid: '19', resourceVersion: '1', creationTimestamp: '2030-01-02T11:59:00Z'}
    spec: {user: alice, script: '#!/bin/sh', dependency: 'afterok:4'}
    status:
      id: 19
      user: alice
      account: physics
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: Dependency
      message: It waits for job 4.
  - metadata: {name: held, namespace: lab, uid: '20', resourceVersion: '1', creationTimestamp: '2030-01-02T11:59:00Z'}
    spec: {user: dave, script: '#!/bin/sh', hold: true}
    status:
      id: 20
      user: dave
      account: biology
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: JobHeldUser
      hold: {reason: JobHeldUser, message: Held until it is released.}
