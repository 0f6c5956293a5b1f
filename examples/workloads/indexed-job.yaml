# The pods of a Job start together, as many as its parallelism. A preemption suspends the Job and later resumes it,
# which its backoffLimit does not count.
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimit: 0
  template:
    metadata:
      annotations: {fairlead.dev/time: 10m}
    spec:
      schedulerName: fairlead
      restartPolicy: Never
      containers:
        - name: train
          image: busybox:1
          command: [sh, -c, 'echo index $JOB_COMPLETION_INDEX has /dev/nvidia[0-9]*']
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {fairlead.dev/gpu: 2}
