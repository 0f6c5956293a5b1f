# In a namespace with this label, pods that ask for GPUs are queued without naming the scheduler. That takes a cluster
# which serves MutatingAdmissionPolicy; `fairlead doctor` says whether yours does.
apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels: {fairlead.dev/queue: "true"}
---
# Where Fairlead's own plugin serves the cards, this lets pods ask for them under NVIDIA's name. It taints the nodes, so
# that pods of other schedulers stay away.
apiVersion: fairlead.dev/v1alpha1
kind: NodeProfile
metadata: {name: nvidia-name}
spec:
  advertiseNvidiaGpu: true
---
# A Job that knows nothing of Fairlead. Its pod's deadline serves as its time limit.
apiVersion: batch/v1
kind: Job
metadata: {name: unchanged, namespace: research}
spec:
  template:
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 600
      containers:
        - name: train
          image: busybox:1
          command: [sh, -c, 'echo has /dev/nvidia[0-9]*']
          resources: {limits: {nvidia.com/gpu: 1}}
