# Each pod of a Deployment is a job of its own. These two take half a card each through MPS. They name no time limit, so
# they get the partition's; a pod that reaches it is deleted, and its successor joins the queue.
apiVersion: apps/v1
kind: Deployment
metadata: {name: serve}
spec:
  replicas: 2
  selector: {matchLabels: {app: serve}}
  template:
    metadata:
      labels: {app: serve}
    spec:
      schedulerName: fairlead
      containers:
        - name: serve
          image: busybox:1
          command: [sh, -c, 'trap exit TERM; echo has $CUDA_MPS_ACTIVE_THREAD_PERCENTAGE% of /dev/nvidia[0-9]*; sleep inf & wait']
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {fairlead.dev/mps: 50}
