# Installed with batchScheduler.name=scheduler-plugins, KubeRay makes a PodGroup for a RayCluster with the label below.
# It then names the scheduler itself, so install Fairlead with
#   --set 'workloads.schedulerAliases={scheduler-plugins-scheduler}'
# It also needs the PodGroup CRD of scheduler-plugins.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tune
  labels: {ray.io/gang-scheduling-enabled: "true"}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        annotations: &terms {fairlead.dev/time: 4h}
      spec:
        containers:
          - name: ray-head
            image: rayproject/ray:2.46.0 # not the GPU image, whose NVIDIA_VISIBLE_DEVICES could show it every card
            resources: {limits: {cpu: 2, memory: 4Gi}}
  workerGroupSpecs:
    - groupName: gpu
      replicas: 2
      minReplicas: 2
      maxReplicas: 2
      rayStartParams: {num-gpus: "1"}
      template:
        metadata:
          annotations: *terms
        spec:
          containers:
            - name: ray-worker
              image: rayproject/ray:2.46.0-gpu
              resources: {limits: {cpu: 4, memory: 8Gi, fairlead.dev/gpu: 1}}
