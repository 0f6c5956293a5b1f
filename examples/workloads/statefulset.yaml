# Each pod of a StatefulSet is a job of its own too, so the second can wait until the first is ready.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: workbench}
spec:
  replicas: 2
  serviceName: workbench
  selector: {matchLabels: {app: workbench}}
  template:
    metadata:
      labels: {app: workbench}
    spec:
      schedulerName: fairlead
      containers:
        - name: workbench
          image: busybox:1
          command: [sh, -c, 'trap exit TERM; echo has /dev/nvidia[0-9]*; sleep inf & wait']
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {fairlead.dev/shard: 1}
