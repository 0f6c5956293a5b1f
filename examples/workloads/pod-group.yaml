# A head without a GPU and two workers with one each. They start together or not at all, and may share a node.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: team-head
      annotations: &group
        fairlead.dev/pod-group: team
        fairlead.dev/pod-group-size: "3"
        fairlead.dev/time: 10m
    spec:
      schedulerName: fairlead
      restartPolicy: Never
      containers:
        - name: head
          image: busybox:1
          command: [echo, coordinating]
          resources: {requests: {cpu: 100m, memory: 128Mi}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: team-worker-0, annotations: *group}
    spec: &worker
      schedulerName: fairlead
      restartPolicy: Never
      containers:
        - name: worker
          image: busybox:1
          command: [sh, -c, 'echo has /dev/nvidia[0-9]*']
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {fairlead.dev/gpu: 1}
  - apiVersion: v1
    kind: Pod
    metadata: {name: team-worker-1, annotations: *group}
    spec: *worker
