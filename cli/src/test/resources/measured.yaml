# Rows of history. Each job's fields, and those of its detail, replace those of `common`.
common:
  {name: j.sh, namespace: lab, object: job, user: alice, account: physics, partition: main, qos: normal, reason: None,
   state: COMPLETED, nodes: 1, cpus: 4, memoryMiB: 1024, gpus: 1, nodeList: n1, timeLimit: 600, submit: 90, start: 100, end: 200,
   detail: {uid: a, attempt: 1, message: '', exitCode: 0, requested: {}, allocated: {}, options: {batch: ''},
            shares: [{node: n1, tasks: 1, cpus: 4, memoryMiB: 1024, cards: 'gpu:a100:1(IDX:0)'}]}}
jobs:
  - {id: 1, rawId: 1, state: CANCELLED, nodes: 2, memoryMiB: 2048, gpus: 2, nodeList: 'n[1-2]', end: 110, detail: {
      exitCode: 143, signal: 15, cancelledBy: alice, allocated: {cpu: 4, mem: 2048, node: 2, gres/gpu: 2},
      shares: [{node: n1, tasks: 1, cpus: 2, memoryMiB: 1024, cards: 'gpu:a100:1(IDX:0)'},
               {node: n2, tasks: 1, cpus: 2, memoryMiB: 1024, cards: 'gpu:a100:1(IDX:0)'}],
      measured: {used: {cpuMillis: 2685, maxRssBytes: 105115648}, ranks: [], highestStepExitCode: 3, steps: [
        {id: batch, name: batch, state: CANCELLED, start: 100, end: 110, tasks: 1, nodes: 1, nodeList: n1,
         used: {cpuMillis: 41, maxRssBytes: 13266944}},
        {id: '0', name: burn, state: COMPLETED, start: 100, end: 105, exitCode: 0, tasks: 2, cpus: 4, gpus: 2, nodes: 2, nodeList: 'n[1-2]',
         used: {cpuMillis: 2634, systemCpuMillis: 1830, maxRssBytes: 105115648, maxRssNode: n2, totalMaxRssBytes: 210223104,
                gpuUtilization: 150, maxGpuMemoryBytes: 3221225472}},
        {id: '1', name: sh, state: FAILED, start: 105, end: 105, exitCode: 3, tasks: 1, cpus: 2, nodes: 1, nodeList: n1, used: {}},
        {id: '2', name: sh, state: CANCELLED, start: 105, end: 105, exitCode: 0, signal: 9, tasks: 1, cpus: 2, nodes: 1, nodeList: n2, used: {}},
        {id: '4', name: sleep, state: CANCELLED, start: 105, end: 110, signal: 15, tasks: 2, cpus: 4, nodes: 2, nodeList: 'n[1-2]', used: {}}]}}}
  - {id: 2, rawId: 2, state: RUNNING, end: null, detail: {exitCode: null, measured: {used: {}, ranks: [], steps: [
      {id: batch, name: batch, state: RUNNING, start: 100, tasks: 1, nodes: 1, nodeList: n1,
       used: {cpuMillis: 7900, rssBytes: 10485760, maxRssBytes: 20971520, maxRssNode: n1, totalMaxRssBytes: 20971520}},
      {id: '0', name: a, state: COMPLETED, start: 100, end: 101, exitCode: 0, tasks: 1, nodes: 1, nodeList: n1, used: {}},
      {id: 1+0, name: b, state: RUNNING, start: 101, tasks: 1, nodes: 1, nodeList: n1, used: {}},
      {id: 1+1, name: c, state: RUNNING, start: 101, tasks: 1, nodes: 1, nodeList: n1, used: {}}]}}}
  - {id: 3, rawId: 3, state: TIMEOUT, end: 700}
  - {id: 4, rawId: 4, nodes: 2, cpus: 16, memoryMiB: 32768, gpus: 4, nodeList: 'n[1-2]', end: 3700, detail: {
      options: {},
      shares: [{node: n1, tasks: 1, cpus: 8, memoryMiB: 16384, cards: ''}, {node: n2, tasks: 1, cpus: 8, memoryMiB: 16384, cards: ''}],
      measured: {used: {cpuMillis: 5400000, maxRssBytes: 3221225472, totalMaxRssBytes: 4294967296}, steps: [], ranks: [
        {rank: 0, node: n1, cpuMillis: 3600000, maxRssBytes: 3221225472, cards: [
          {index: 0, utilization: 90, maxMemoryBytes: 64424509440, memoryBytes: 85899345920},
          {index: 1, utilization: 0, maxMemoryBytes: 0, memoryBytes: 85899345920}]},
        {rank: 1, node: n2, cpuMillis: 1800000, maxRssBytes: 1073741824, cards: [
          {index: 0, utilization: 85.5, maxMemoryBytes: 64424509440, memoryBytes: 85899345920},
          {index: 1, utilization: 0}]}]}}}
  - {id: 5, rawId: 5, state: OUT_OF_MEMORY, detail: {measured: {used: {}, ranks: [], steps: [
      {id: '0', name: "a|b\e[2J", state: OUT_OF_MEMORY, start: 100, end: 101, signal: 9, tasks: 1, nodes: 1, nodeList: n1, used: {}},
      {id: '1', name: lost, state: CANCELLED, start: 100, end: 200, tasks: 1, nodes: 1, nodeList: n1, used: {}}]}}}
  - {id: 6, rawId: 6, state: RUNNING, end: null, detail: {options: {}, measured: {ranks: [], steps: [],
      used: {cpuMillis: 60000, rssBytes: 104857600, gpuUtilization: 0, maxGpuMemoryBytes: 1073741824}}}}
  - {id: 7, rawId: 7, detail: {measured: {partial: true, used: {cpuMillis: 5}, steps: [], ranks: [{rank: 0, node: n1, cpuMillis: 5, cards: []}]}}}
  - {id: 8, rawId: 8, detail: {measured: {used: {}, steps: [], ranks: [{rank: 0, node: n1, maxRssBytes: 1048576, cards: [
      {index: 0, utilization: 12, maxMemoryBytes: 1073741824, memoryBytes: 85899345920}]}]}}}
  - {id: 9, rawId: 9, detail: {measured: {used: {}, steps: [], ranks: [{rank: 0, node: n1, cards: [{index: 0, utilization: 0}]}]}}}
  - {id: 10, rawId: 10, workload: Job/train, detail: {options: {}, measured: {used: {}, steps: [], ranks: [
      {rank: 0, node: n1, cpuMillis: 200000, maxRssBytes: 104857600, cards: []},
      {rank: 1, node: n1, cpuMillis: 1000, maxRssBytes: 524288000, cards: []}]}}}
  - {id: 11, rawId: 11, state: PENDING, start: null, end: null, nodeList: null, detail: {attempt: 0, shares: []}}
