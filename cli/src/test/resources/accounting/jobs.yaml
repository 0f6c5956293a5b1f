# The jobs of record.sh, as the operator would have left them.
- metadata: {name: train, namespace: lab, uid: '1', resourceVersion: '1', creationTimestamp: '2030-01-01T08:00:00Z'}
  spec: {user: alice, script: '#!/bin/sh', partition: gpu, timeLimit: 240m, workingDirectory: /home/alice,
         gres: ['gpu:2'], cpusPerTask: 4, memory: 8Gi, constraint: amd&ib, comment: first, output: out-%j.txt}
  status:
    {id: 1, user: alice, account: physics, qos: normal, partition: gpu, timeLimit: '240', state: Completed,
     eligibleTime: '2030-01-01T08:00:00Z', endTime: '2030-01-01T10:10:00Z',
     attempts: [
       {number: 1, partition: gpu, account: physics, qos: normal, timeLimitSeconds: 14400,
        chargedUser: alice, scheduledTime: '2030-01-01T08:10:00Z', startTime: '2030-01-01T08:10:00Z',
        stopTime: '2030-01-01T10:10:00Z', endTime: '2030-01-01T10:10:00Z', outcome: Completed, exitCode: 0,
        nodes: [{name: gpu01, tasks: 1, cpus: 4, memoryMiB: 8192, cards: [
              {index: 0, uuid: gpu01-0, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 1, uuid: gpu01-1, type: gpu, mode: gpu, count: 1, of: 1}]}]}]}
- metadata: {name: broken, namespace: lab, uid: '2', resourceVersion: '1', creationTimestamp: '2030-01-01T09:00:00Z'}
  spec: {user: bob, script: '#!/bin/sh', partition: cpu, timeLimit: 30m, workingDirectory: /home/bob,
         memory: 1500Mi, error: /tmp/%x.err, input: /dev/zero, output: slurm-%j.out}
  status:
    {id: 2, user: bob, account: physics, qos: normal, partition: cpu, timeLimit: '30', state: Failed,
     eligibleTime: '2030-01-01T09:00:00Z', endTime: '2030-01-01T09:20:00Z',
     attempts: [
       {number: 1, partition: cpu, account: physics, qos: normal, timeLimitSeconds: 1800,
        chargedUser: bob, scheduledTime: '2030-01-01T09:00:00Z', startTime: '2030-01-01T09:00:00Z',
        stopTime: '2030-01-01T09:20:00Z', endTime: '2030-01-01T09:20:00Z', outcome: Failed, exitCode: 3,
        nodes: [{name: cpu01, tasks: 1, cpus: 1, memoryMiB: 1500}]}]}
- metadata: {name: abandoned, namespace: lab, uid: '3', resourceVersion: '1', creationTimestamp: '2030-01-01T09:00:00Z'}
  spec: {user: carol, script: '#!/bin/sh', partition: cpu, timeLimit: 600m, workingDirectory: /home/carol,
         nodes: 2, cpusPerTask: 4, output: slurm-%j.out}
  status:
    {id: 3, user: carol, account: biology, qos: normal, partition: cpu, timeLimit: '600', state: Cancelled,
     eligibleTime: '2030-01-01T09:00:00Z', endTime: '2030-01-01T12:00:00Z', request: {value: 'cancel #by=carol', accepted: true},
     attempts: [
       {number: 1, partition: cpu, account: biology, qos: normal, timeLimitSeconds: 36000,
        chargedUser: carol, scheduledTime: '2030-01-01T09:30:00Z', startTime: '2030-01-01T09:30:00Z',
        stopTime: '2030-01-01T12:00:00Z', endTime: '2030-01-01T12:00:00Z', outcome: Cancelled, exitCode: 143,
        nodes: [{name: cpu01, tasks: 1, cpus: 4, memoryMiB: 4096},
                {name: cpu02, tasks: 1, cpus: 4, memoryMiB: 4096}]}]}
- metadata: {name: impatient, namespace: lab, uid: '4', resourceVersion: '1', creationTimestamp: '2030-01-01T09:40:00Z'}
  spec: {user: dave, script: '#!/bin/sh', partition: cpu, timeLimit: 60m, workingDirectory: /home/dave,
         nodes: 2, cpusPerTask: 16, output: slurm-%j.out}
  status:
    {id: 4, user: dave, account: biology, qos: normal, partition: cpu, timeLimit: '60', state: Cancelled,
     eligibleTime: '2030-01-01T09:40:00Z', endTime: '2030-01-01T11:00:00Z', request: {value: 'cancel #by=dave', accepted: true}}
- metadata: {name: again, namespace: lab, uid: '5', resourceVersion: '1', creationTimestamp: '2030-01-01T10:00:00Z'}
  spec: {user: alice, script: '#!/bin/sh', partition: cpu, timeLimit: 300m, workingDirectory: /home/alice,
         cpusPerTask: 2, output: slurm-%j.out}
  status:
    {id: 5, user: alice, account: physics, qos: normal, partition: cpu, timeLimit: '300', state: Completed,
     eligibleTime: '2030-01-01T11:00:00Z', endTime: '2030-01-01T13:00:00Z', restarts: 1,
     attempts: [
       {number: 1, partition: cpu, account: physics, qos: normal, timeLimitSeconds: 18000,
        chargedUser: alice, scheduledTime: '2030-01-01T10:00:00Z', startTime: '2030-01-01T10:00:00Z',
        stopTime: '2030-01-01T11:00:00Z', endTime: '2030-01-01T11:00:00Z', outcome: Pending, exitCode: 143,
        nodes: [{name: cpu02, tasks: 1, cpus: 2, memoryMiB: 2048}]},
       {number: 2, partition: cpu, account: physics, qos: normal, timeLimitSeconds: 18000,
        chargedUser: alice, scheduledTime: '2030-01-01T11:30:00Z', startTime: '2030-01-01T11:30:00Z',
        stopTime: '2030-01-01T13:00:00Z', endTime: '2030-01-01T13:00:00Z', outcome: Completed, exitCode: 0,
        nodes: [{name: cpu02, tasks: 1, cpus: 2, memoryMiB: 2048}]}]}
- metadata: {name: long, namespace: lab, uid: '6', resourceVersion: '1', creationTimestamp: '2030-01-01T14:00:00Z'}
  spec: {user: carol, script: '#!/bin/sh', partition: gpu, timeLimit: 2880m, workingDirectory: /home/carol,
         nodes: 2, gres: ['gpu:4'], cpusPerTask: 30, output: slurm-%j.out}
  status:
    {id: 6, user: carol, account: biology, qos: normal, partition: gpu, timeLimit: '2880', state: Running,
     eligibleTime: '2030-01-01T14:00:00Z',
     attempts: [
       {number: 1, partition: gpu, account: biology, qos: normal, timeLimitSeconds: 172800,
        chargedUser: carol, scheduledTime: '2030-01-01T14:00:00Z', startTime: '2030-01-01T14:00:00Z',
        nodes: [{name: gpu01, tasks: 1, cpus: 30, memoryMiB: 30720, cards: [
              {index: 0, uuid: gpu01-0, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 1, uuid: gpu01-1, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 2, uuid: gpu01-2, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 3, uuid: gpu01-3, type: gpu, mode: gpu, count: 1, of: 1}]},
                {name: gpu02, tasks: 1, cpus: 30, memoryMiB: 30720, cards: [
              {index: 0, uuid: gpu02-0, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 1, uuid: gpu02-1, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 2, uuid: gpu02-2, type: gpu, mode: gpu, count: 1, of: 1},
              {index: 3, uuid: gpu02-3, type: gpu, mode: gpu, count: 1, of: 1}]}]}]}
- metadata: {name: waiting, namespace: lab, uid: '7', resourceVersion: '1', creationTimestamp: '2030-01-01T15:00:00Z'}
  spec: {user: dave, script: '#!/bin/sh', partition: gpu, timeLimit: 60m, workingDirectory: /home/dave,
         gres: ['gpu:1'], cpusPerTask: 2, output: slurm-%j.out}
  status:
    {id: 7, user: dave, account: biology, qos: normal, partition: gpu, timeLimit: '60', state: Pending,
     eligibleTime: '2030-01-01T15:00:00Z', reason: Resources}
- metadata: {name: held, namespace: lab, uid: '8', resourceVersion: '1', creationTimestamp: '2030-01-01T15:30:00Z'}
  spec: {user: alice, script: '#!/bin/sh', partition: gpu, timeLimit: 10m, workingDirectory: /home/alice,
         hold: true, output: slurm-%j.out}
  status:
    {id: 8, user: alice, account: physics, qos: normal, partition: gpu, timeLimit: '10', state: Pending,
     reason: JobHeldUser, hold: {reason: JobHeldUser, message: It is held.}}
- metadata: {name: beam, namespace: lab, uid: '9', resourceVersion: '1', creationTimestamp: '2030-01-01T15:40:00Z'}
  spec: {user: erin, script: '#!/bin/sh', partition: cpu, timeLimit: 45m, workingDirectory: /home/erin,
         cpusPerTask: 8, output: slurm-%j.out}
  status:
    {id: 9, user: erin, account: lasers, qos: normal, partition: cpu, timeLimit: '45', state: Completed,
     eligibleTime: '2030-01-01T15:50:00Z', endTime: '2030-01-01T16:25:00Z',
     attempts: [
       {number: 1, partition: cpu, account: lasers, qos: normal, timeLimitSeconds: 2700,
        chargedUser: erin, scheduledTime: '2030-01-01T15:55:00Z', startTime: '2030-01-01T15:55:00Z',
        stopTime: '2030-01-01T16:25:00Z', endTime: '2030-01-01T16:25:00Z', outcome: Completed, exitCode: 0,
        nodes: [{name: cpu01, tasks: 1, cpus: 8, memoryMiB: 8192}]}]}
- metadata: {name: dropped, namespace: lab, uid: '10', resourceVersion: '1', creationTimestamp: '2030-01-01T16:00:00Z'}
  spec: {user: alice, script: '#!/bin/sh', partition: gpu, timeLimit: 10m, workingDirectory: /home/alice,
         hold: true, output: slurm-%j.out}
  status:
    {id: 10, user: alice, account: physics, qos: normal, partition: gpu, timeLimit: '10', state: Cancelled,
     endTime: '2030-01-01T16:30:00Z', request: {value: 'cancel #by=alice', accepted: true}}
- metadata: {name: sweep, namespace: lab, uid: '11', resourceVersion: '1', creationTimestamp: '2030-01-01T22:00:00Z'}
  spec: {user: alice, script: '#!/bin/sh', partition: gpu, timeLimit: 20m, workingDirectory: /home/alice,
         array: 1-3, gres: ['gpu:1'], output: slurm-%A_%a.out}
  status:
    {id: 11, user: alice, account: physics, qos: normal, partition: gpu, timeLimit: '20', state: Pending,
     eligibleTime: '2030-01-01T22:00:00Z', reason: Priority, array: {tasks: {Pending: 1-3}}}
