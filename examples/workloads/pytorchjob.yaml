# Started with --gang-scheduler-name=fairlead, Kubeflow's training operator names the scheduler in every pod and makes a
# PodGroup, which tells Fairlead how many pods there are. It needs the PodGroup CRD of scheduler-plugins.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: finetune}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      restartPolicy: OnFailure
      template: &template
        metadata:
          annotations: {fairlead.dev/time: 1h}
        spec:
          containers:
            - name: pytorch
              image: busybox:1 # with a PyTorch image, the command would be [torchrun, train.py]
              command: [sh, -c, 'echo rank $RANK of $WORLD_SIZE has /dev/nvidia[0-9]*; sleep 30']
              resources:
                requests: {cpu: 1, memory: 1Gi}
                limits: {fairlead.dev/gpu: 1}
    Worker:
      replicas: 1
      restartPolicy: OnFailure
      template: *template
