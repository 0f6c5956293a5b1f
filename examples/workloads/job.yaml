# A Job whose pod template names the scheduler. The annotations go on the template too, and not on the Job.
apiVersion: batch/v1
kind: Job
metadata: {name: evaluate}
spec:
  template:
    metadata:
      annotations:
        fairlead.dev/time: 10m
        fairlead.dev/gpu-type: a100
    spec:
      schedulerName: fairlead
      restartPolicy: Never
      containers:
        - name: evaluate
          image: busybox:1
          command: [sh, -c, 'echo has /dev/nvidia[0-9]*']
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {fairlead.dev/gpu: 1}
