# What record.sh sets up, as Fairlead has it at noon.
Identity:
  - {metadata: {name: alice}, spec: {uid: 2001, groups: [{name: users, gid: 100}]}}
  - {metadata: {name: bob}, spec: {uid: 2002, groups: [{name: users, gid: 100}]}}
  - {metadata: {name: carol}, spec: {uid: 2003, groups: [{name: users, gid: 100}]}}
  - {metadata: {name: dave}, spec: {uid: 2004, groups: [{name: users, gid: 100}]}}

Node:
  - metadata: {name: cpu01}
    status: {capacity: {cpu: 16, memory: 64000Mi}, allocatable: {cpu: 16, memory: 64000Mi, pods: 110},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: cpu02}
    status: {capacity: {cpu: 8, memory: 32000Mi}, allocatable: {cpu: 8, memory: 32000Mi, pods: 110},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: cpu03}
    status: {capacity: {cpu: 16, memory: 64000Mi}, allocatable: {cpu: 16, memory: 64000Mi, pods: 110},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: cpu04}
    status: {capacity: {cpu: 16, memory: 64000Mi}, allocatable: {cpu: 16, memory: 64000Mi, pods: 110},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: cpu05}
    status: {capacity: {cpu: 16, memory: 64000Mi}, allocatable: {cpu: 16, memory: 64000Mi, pods: 110},
             conditions: [{type: Ready, status: 'False', message: power-supply}]}
  - metadata: {name: cpu06}
    status: {capacity: {cpu: 16, memory: 64000Mi}, allocatable: {cpu: 16, memory: 64000Mi, pods: 110},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: gpu01}
    status: {capacity: {cpu: 16, memory: 256000Mi}, allocatable: {cpu: 16, memory: 256000Mi, pods: 110, fairlead.dev/gpu: 4},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: gpu02}
    status: {capacity: {cpu: 16, memory: 256000Mi}, allocatable: {cpu: 16, memory: 256000Mi, pods: 110, fairlead.dev/gpu: 4},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: gpu03, annotations: {fairlead.dev/drain: 'fan-replacement [root@2030-01-02T11:58:00]'}}
    status: {capacity: {cpu: 16, memory: 128000Mi}, allocatable: {cpu: 16, memory: 128000Mi, pods: 110, fairlead.dev/gpu: 2},
             conditions: [{type: Ready, status: 'True'}]}
  - metadata: {name: gpu04, annotations: {fairlead.dev/drain: 'new-cards [root@2030-01-02T11:58:00]'}}
    status: {capacity: {cpu: 16, memory: 128000Mi}, allocatable: {cpu: 16, memory: 128000Mi, pods: 110, fairlead.dev/gpu: 2},
             conditions: [{type: Ready, status: 'True'}]}

GpuInventory:
  - metadata: {name: gpu01}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu01-0, type: a100, memoryMiB: 16384}
        - {index: 1, uuid: GPU-gpu01-1, type: a100, memoryMiB: 16384}
        - {index: 2, uuid: GPU-gpu01-2, type: a100, memoryMiB: 16384}
        - {index: 3, uuid: GPU-gpu01-3, type: a100, memoryMiB: 16384}
  - metadata: {name: gpu02}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu02-0, type: a100, memoryMiB: 16384}
        - {index: 1, uuid: GPU-gpu02-1, type: a100, memoryMiB: 16384}
        - {index: 2, uuid: GPU-gpu02-2, type: a100, memoryMiB: 16384}
        - {index: 3, uuid: GPU-gpu02-3, type: a100, memoryMiB: 16384}
  - metadata: {name: gpu03}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu03-0, type: t4, memoryMiB: 16384}
        - {index: 1, uuid: GPU-gpu03-1, type: t4, memoryMiB: 16384}
  - metadata: {name: gpu04}
    status:
      cards:
        - {index: 0, uuid: GPU-gpu04-0, type: t4, memoryMiB: 16384}
        - {index: 1, uuid: GPU-gpu04-1, type: t4, memoryMiB: 16384}

BatchJob:
  - metadata: {name: finished, namespace: lab, uid: '1', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: alice, script: '#!/bin/sh', workingDirectory: /home/alice, output: slurm-%j.out,
           partition: cpu, nodeList: cpu01}
    status:
      id: 1
      user: alice
      account: physics
      qos: normal
      partition: cpu
      state: Completed
      endTime: 2030-01-02T11:58:59Z
      attempts:
        - {number: 1, partition: cpu, account: physics, qos: normal, priority: 299,
           chargedUser: alice, scheduledTime: 2030-01-02T11:58:59Z, startTime: 2030-01-02T11:58:59Z,
           stopTime: 2030-01-02T11:58:59Z, endTime: 2030-01-02T11:58:59Z, outcome: Completed, exitCode: 0,
           nodes: [
             {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}]}
  - metadata: {name: broken, namespace: lab, uid: '2', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: bob, script: '#!/bin/sh', workingDirectory: /home/bob, output: slurm-%j.out,
           partition: cpu, nodeList: cpu01}
    status:
      id: 2
      user: bob
      account: physics
      qos: normal
      partition: cpu
      state: Failed
      endTime: 2030-01-02T11:58:59Z
      attempts:
        - {number: 1, partition: cpu, account: physics, qos: normal, priority: 299,
           chargedUser: bob, scheduledTime: 2030-01-02T11:58:59Z, startTime: 2030-01-02T11:58:59Z,
           stopTime: 2030-01-02T11:58:59Z, endTime: 2030-01-02T11:58:59Z, outcome: Failed, reason: NonZeroExitCode, exitCode: 3,
           nodes: [
             {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}]}
  - metadata: {name: abandoned, namespace: lab, uid: '3', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: carol, script: '#!/bin/sh', workingDirectory: /home/carol, output: slurm-%j.out,
           partition: cpu, hold: true}
    status:
      id: 3
      user: carol
      account: biology
      qos: normal
      partition: cpu
      state: Cancelled
      endTime: 2030-01-02T11:58:59Z
  - metadata: {name: train-large-model, namespace: lab, uid: '4', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: alice, script: '#!/bin/sh', workingDirectory: /home/alice, output: slurm-%j.out,
           nodes: 2, gres: ['gpu:a100:4'], cpusPerTask: 16, memory: 100Gi, timeLimit: 36h, constraint: ib,
           comment: first try}
    status:
      id: 4
      user: alice
      account: physics
      qos: normal
      partition: gpu
      state: Running
      eligibleTime: 2030-01-02T11:58:57Z
      attempts:
        - {number: 1, partition: gpu, account: physics, qos: normal, priority: 2102, timeLimitSeconds: 129600,
           chargedUser: alice, scheduledTime: 2030-01-02T11:58:59Z, startTime: 2030-01-02T11:58:59Z,
           nodes: [
             {name: gpu01, tasks: 1, cpus: 16, memoryMiB: 102400, cards: [
               {index: 0, uuid: GPU-gpu01-0, type: a100, mode: gpu, count: 1, of: 1},
               {index: 1, uuid: GPU-gpu01-1, type: a100, mode: gpu, count: 1, of: 1},
               {index: 2, uuid: GPU-gpu01-2, type: a100, mode: gpu, count: 1, of: 1},
               {index: 3, uuid: GPU-gpu01-3, type: a100, mode: gpu, count: 1, of: 1}]},
             {name: gpu02, tasks: 1, cpus: 16, memoryMiB: 102400, cards: [
               {index: 0, uuid: GPU-gpu02-0, type: a100, mode: gpu, count: 1, of: 1},
               {index: 1, uuid: GPU-gpu02-1, type: a100, mode: gpu, count: 1, of: 1},
               {index: 2, uuid: GPU-gpu02-2, type: a100, mode: gpu, count: 1, of: 1},
               {index: 3, uuid: GPU-gpu02-3, type: a100, mode: gpu, count: 1, of: 1}]}]}
  - metadata: {name: notebook, namespace: lab, uid: '5', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: bob, script: '#!/bin/sh', workingDirectory: /home/bob,
           gpus: 't4:1', memoryPerGpu: 2Gi, cpusPerGpu: 2, tmp: 2Gi, timeLimit: 8h, output: out-%x-%j}
    status:
      id: 5
      user: bob
      account: physics
      qos: normal
      partition: gpu
      state: Running
      eligibleTime: 2030-01-02T11:58:57Z
      attempts:
        - {number: 1, partition: gpu, account: physics, qos: normal, priority: 1090, timeLimitSeconds: 28800,
           chargedUser: bob, scheduledTime: 2030-01-02T11:58:59Z, startTime: 2030-01-02T11:58:59Z,
           nodes: [
             {name: gpu03, tasks: 1, cpus: 2, memoryMiB: 2048, cards: [
               {index: 0, uuid: GPU-gpu03-0, type: t4, mode: gpu, count: 1, of: 1}]}]}
  - metadata: {name: small, namespace: lab, uid: '6', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: bob, script: '#!/bin/sh', workingDirectory: /home/bob, output: slurm-%j.out,
           partition: cpu, nodeList: cpu01, nice: 1}
    status:
      id: 6
      user: bob
      account: physics
      qos: normal
      partition: cpu
      state: Running
      eligibleTime: 2030-01-02T11:58:57Z
      attempts:
        - {number: 1, partition: cpu, account: physics, qos: normal, priority: 298,
           chargedUser: bob, scheduledTime: 2030-01-02T11:58:59Z, startTime: 2030-01-02T11:58:59Z,
           nodes: [
             {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}]}
  - metadata: {name: waiting, namespace: lab, uid: '7', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: dave, script: '#!/bin/sh', workingDirectory: /home/dave, output: slurm-%j.out,
           gpusPerNode: 'a100:2'}
    status:
      id: 7
      user: dave
      account: biology
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: Resources
      eligibleTime: 2030-01-02T12:00:00Z
  - metadata: {name: evaluate, namespace: lab, uid: '8', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: alice, script: '#!/bin/sh', workingDirectory: /home/alice, output: slurm-%j.out,
           dependency: 'afterok:4', nice: 5, nodes: 2-3, tasks: 4, tasksPerNode: 2, gpusPerTask: 1, exclude: gpu04,
           memoryPerCpu: 1536Mi, timeMin: 10, deadline: now+30d, noRequeue: true, exclusive: true, error: err-%j,
           input: in.txt}
    status:
      id: 8
      user: alice
      account: physics
      qos: normal
      partition: gpu
      timeLimit: '1:00:00'
      state: Pending
      reason: Dependency
  - metadata: {name: held, namespace: lab, uid: '9', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: dave, script: '#!/bin/sh', workingDirectory: /home/dave, output: slurm-%j.out,
           hold: true, partition: cpu, nodeList: cpu02, minCpus: 3, timeLimit: 90, licenses: 'matlab:2', prefer: amd,
           exclusiveUser: true}
    status:
      id: 9
      user: dave
      account: biology
      qos: normal
      partition: cpu
      timeLimit: '1:30:00'
      state: Pending
      reason: JobHeldUser
      hold: {reason: JobHeldUser, message: Held until it is released.}
  - metadata: {name: either, namespace: lab, uid: '10', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: alice, script: '#!/bin/sh', workingDirectory: /home/alice, output: slurm-%j.out,
           partition: 'debug,cpu', nodeList: cpu01, cpusPerTask: 16, timeLimit: 20}
    status:
      id: 10
      user: alice
      account: physics
      qos: normal
      partition: debug,cpu
      timeLimit: '20:00'
      state: Pending
      reason: Resources
      eligibleTime: 2030-01-02T12:00:00Z
  - metadata: {name: later, namespace: lab, uid: '11', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: carol, script: '#!/bin/sh', workingDirectory: /home/carol, output: slurm-%j.out,
           partition: cpu, reservation: course, begin: now+1d, timeLimit: 10}
    status:
      id: 11
      user: carol
      account: biology
      qos: normal
      partition: cpu
      timeLimit: '10:00'
      state: Pending
      reason: BeginTime
  - metadata: {name: scattered, namespace: lab, uid: '12', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: dave, script: '#!/bin/sh', workingDirectory: /home/dave, output: slurm-%A_%a.out,
           hold: true, array: '1,3,4,8,11,15,16,22,27,31,38,44,45,52,59,63,70,77,81,88,92,97,103,111,120'}
    status:
      id: 12
      user: dave
      account: biology
      qos: normal
      partition: gpu
      firstTaskId: 100 # out of the way of the next job's numbers
      timeLimit: '1:00:00'
      state: Cancelled
      endTime: 2030-01-02T11:59:00Z
      array: {tasks: {Cancelled: '1,3,4,8,11,15,16,22,27,31,38,44,45,52,59,63,70,77,81,88,92,97,103,111,120'}}
  - metadata: {name: sweep, namespace: lab, uid: '13', resourceVersion: '1', creationTimestamp: 2030-01-02T11:58:57Z}
    spec: {user: carol, script: '#!/bin/sh', workingDirectory: /home/carol, output: slurm-%A_%a.out,
           partition: cpu, nodeList: cpu01, array: 0-5%2, timeLimit: 20}
    status:
      id: 13
      user: carol
      account: biology
      qos: normal
      partition: cpu
      firstTaskId: 14
      timeLimit: '20:00'
      state: Running
      reason: JobArrayTaskLimit
      eligibleTime: 2030-01-02T11:58:57Z
      array: {tasks: {Running: 0-1, Pending: 2-5}}
      attempts:
        - {number: 1, partition: cpu, account: biology, qos: normal, priority: 299, timeLimitSeconds: 1200,
           chargedUser: carol, scheduledTime: 2030-01-02T11:59:23Z, startTime: 2030-01-02T11:59:23Z,
           task: 0,
           nodes: [
             {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}]}
        - {number: 2, partition: cpu, account: biology, qos: normal, priority: 299, timeLimitSeconds: 1200,
           chargedUser: carol, scheduledTime: 2030-01-02T11:59:23Z, startTime: 2030-01-02T11:59:23Z,
           task: 1,
           nodes: [
             {name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1024}]}
