# A node group that an autoscaler may take from zero to 16 nodes, each with 8 H100 cards.
apiVersion: fairlead.dev/v1alpha1
kind: NodeProfile
metadata:
  name: h100
spec:
  nodeSelector:
    node.kubernetes.io/instance-type: p5.48xlarge
  gpus: 8
  gpuType: h100
  advertiseNvidiaGpu: true
  pool:
    maxNodes: 16
    bootTime: 6m
    allocatable: {cpu: 188, memory: 1900Gi}
    gpuMemory: 79Gi
    taints: [nvidia.com/gpu=present:NoSchedule]
