# Each replica of a LeaderWorkerSet, a leader with its workers, is one job. It needs LeaderWorkerSet's controller.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: inference}
spec:
  replicas: 1
  startupPolicy: LeaderCreated
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      spec:
        schedulerName: fairlead
        containers:
          - name: leader
            image: busybox:1
            command: [sh, -c, 'trap exit TERM; sleep inf & wait']
            resources: {requests: {cpu: 500m, memory: 512Mi}}
    workerTemplate:
      spec:
        schedulerName: fairlead
        containers:
          - name: worker
            image: busybox:1
            command: [sh, -c, 'trap exit TERM; echo has /dev/nvidia[0-9]*; sleep inf & wait']
            resources:
              requests: {cpu: 1, memory: 1Gi}
              limits: {fairlead.dev/gpu: 1}
