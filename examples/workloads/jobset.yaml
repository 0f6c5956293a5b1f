# A JobSet is one job. This one makes its workers only once its driver is ready, so their cards are kept for them from
# the driver's start. It needs JobSet's controller.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: pretrain}
spec:
  startupPolicy: {startupPolicyOrder: InOrder}
  successPolicy: {operator: All, targetReplicatedJobs: [workers]}
  replicatedJobs:
    - name: driver
      replicas: 1
      template:
        spec:
          completions: 1
          parallelism: 1
          template:
            metadata:
              annotations: &terms {fairlead.dev/time: 1h}
            spec:
              schedulerName: fairlead
              containers:
                - name: driver
                  image: busybox:1
                  command: [sh, -c, 'trap exit TERM; sleep inf & wait']
                  resources: {requests: {cpu: 500m, memory: 512Mi}}
    - name: workers
      replicas: 1
      template:
        spec:
          completions: 2
          parallelism: 2
          template:
            metadata:
              annotations: *terms
            spec:
              schedulerName: fairlead
              containers:
                - name: worker
                  image: busybox:1
                  command: [sh, -c, 'echo has /dev/nvidia[0-9]*']
                  resources:
                    requests: {cpu: 1, memory: 1Gi}
                    limits: {fairlead.dev/gpu: 1}
