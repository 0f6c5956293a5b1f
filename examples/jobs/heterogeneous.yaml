# A heterogeneous job: a server without GPUs and two workers with one each, which start and end together on different
# nodes. With sbatch, "#SBATCH hetjob" would stand between the two components' options.
apiVersion: fairlead.dev/v1alpha1
kind: BatchJob
metadata: {name: heterogeneous}
spec:
  timeLimit: 5m
  image: busybox:1
  components:
    - {tasks: 1, memory: 512Mi}
    - {nodes: 1, tasks: 2, gpusPerTask: 1, memory: 512Mi}
  script: |
    srun echo "server on $SLURM_JOB_NODELIST_HET_GROUP_0" \
      : sh -c 'echo "worker $SLURM_PROCID on $SLURMD_NODENAME has GPU $CUDA_VISIBLE_DEVICES"'
