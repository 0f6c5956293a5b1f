# A plain pod joins the queue by naming the scheduler. This one takes two of a card's eight shards for a working day, as
# a notebook would. While it waits, `kubectl describe pod notebook` says why and until when.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
  annotations: {fairlead.dev/time: 8h}
spec:
  schedulerName: fairlead
  containers:
    - name: notebook
      image: busybox:1
      command: [sh, -c, 'trap exit TERM; echo has /dev/nvidia[0-9]*; sleep inf & wait']
      resources:
        requests: {cpu: 500m, memory: 1Gi}
        limits: {fairlead.dev/shard: 2}
