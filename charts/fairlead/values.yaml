# Where Fairlead's own images come from. `./dev build` makes them; no public registry holds them.
images:
  # Your registry, such as registry.example.org/hpc. Images are <registry>/fairlead/<component>:<tag>.
  # Empty means that they are already loaded on the nodes.
  registry: ""
  # Empty means the chart's appVersion.
  tag: ""
  # Empty means IfNotPresent with a registry, and Never without one.
  pullPolicy: ""
  # Names of Secrets in the release's namespace. With these, the device plugin's pod also brings the agent's image to each
  # managed node, where jobs of any namespace find it.
  pullSecrets: []
  # Names of Secrets that each namespace with jobs has, for clusters that check credentials even for an image that is on
  # the node. They are added to the pods that use the agent's image. See docs/platform-teams/install.md.
  jobPullSecrets: []
  # An image that does nothing, for the pods that ask an autoscaler for nodes. See docs/platform-teams/elastic-nodes.md.
  pause: registry.k8s.io/pause:3.10

# Each entry below becomes an object of that name, with the entry as its spec (see `kubectl explain partition.spec`).
# Set an entry to null to do without it.
partitions:
  default:
    default: true
accounts:
  default:
    default: true
qos: {}
nodeProfiles:
  default:
    shardsPerGpu: 8
    mpsPerGpu: 100
# To keep a job's nodes close together, name the network's levels or a preset: GKE, EKS, NVLink or Topograph.
# See docs/administrators/topology.md.
#   default: {topology: {preset: GKE}}
schedulingPolicies:
  default: {}
# A first install creates the objects above as hooks, since Helm cannot create an object along with its CRD. Set this to
# false under Argo CD, which can do that, and which would ignore later changes to a hook.
policyAsHooks: true

# Who may use squeue, sinfo, sacct and the dashboard across all namespaces, as RBAC subjects. Name a group of your users:
#   - {kind: Group, name: hpc-users@example.org}
# On GKE, system:authenticated is anyone with a Google account, and a binding to it may be refused.
observers: []

# Refuse a job that leaves out spec.user, and so escapes its author's limits and usage. Whoever has the RBAC verb
# act-for-others, such as a GitOps controller, can still submit for a namespace.
requireUser: false

# The pods of Jobs, JobSets, Deployments and other controllers, in the same queue. See docs/researchers/workloads.md.
workloads:
  # auto: on unless requireUser is set, since such pods are charged to their namespace and to no person.
  enabled: auto
  # Scheduler names that Fairlead answers to besides its own. KubeRay writes scheduler-plugins-scheduler. No other
  # scheduler may run under such a name.
  schedulerAliases: []
  # The MutatingAdmissionPolicy that queues GPU pods in namespaces with the label fairlead.dev/queue=true.
  # auto: on if the cluster serves that kind. `helm template` cannot see that, so name its version there: v1, v1beta1 or
  # v1alpha1. false leaves it out.
  mutatingPolicy: auto

# Finished jobs, for sacct. See docs/platform-teams/history.md.
history:
  retention: 365d
  # The embedded database's volume. It is kept at uninstall.
  volume:
    # auto: on if the cluster has a default storage class. `helm template` and Argo CD cannot see that, so set true there.
    enabled: auto
    storageClass: ""
    size: 10Gi
    existingClaim: ""
  # In place of the embedded database: a Secret in the release's namespace, with a postgresql:// or JDBC URL.
  postgresql:
    secret: ""
    key: url

# The log format of the operator and of the scheduler's pod: text or json.
logFormat: text

# A Job that takes Fairlead's finalizers off after helm uninstall. Turn it off for helm template | kubectl apply.
uninstallHook: true

# A ResourceQuota for the system-* priority classes of the chart's pods. GKE refuses such pods without one.
priorityQuota: true

# Leaves uids and groups to OpenShift, and lets the device plugin and the MPS pods use its privileged SCC.
# auto: on if the cluster serves security.openshift.io. `helm template` cannot see that, so set true there.
openshift: auto

# See docs/platform-teams/monitoring.md.
monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor: false
  alerts: false
  # A ConfigMap that Grafana's sidecar picks up.
  dashboard: false
  # Labels for those three objects, such as {release: prometheus}.
  labels: {}

# Limits who may connect to Fairlead's pods. An empty list of peers allows all on those ports.
networkPolicy:
  enabled: false
  # NetworkPolicy peers: where the API server's connections come from, and Prometheus'.
  apiServerFrom: []
  metricsFrom: []

# The SMTP server for --mail-type and --mail-user. See docs/researchers/mail.md.
mail:
  # Empty means that no mail is sent.
  host: ""
  port: 587
  # starttls, implicit (as on port 465) or none. The server's certificate and name are checked.
  tls: starttls
  # A Secret in Fairlead's namespace with the keys username and password, or ca.crt for a private authority, or all three.
  secret: ""
  # The sender's address.
  from: ""
  # Appended to a user's name to make an address. Jobs may mail to this domain.
  domain: ""
  # The further domains that jobs may mail to, or ["*"] for all.
  allowedDomains: []
  # Let a job mail only its owner.
  ownerOnly: false

# A pod with Slurm's commands on its PATH, for people who have no kubectl. See docs/researchers/interactive.md.
login:
  enabled: false
  # Where it runs and submits. The namespace must exist, and should not be Fairlead's own.
  namespace: default
  # Any image with /bin/sh, such as your own with sshd or JupyterLab.
  image: debian:stable-slim
  command: [sleep, infinity]
  # Gives its service account the role fairlead-interactive, for the srun --pty of the previous release's commands. The
  # pod's own commands do not need it, so turn it off if others run jobs in that namespace under their own names.
  attachToAnyPod: true
  # The same as the partitions' sharedVolume: mountPath, and one of claimName, nfs and hostPath.
  sharedVolume: {}
  # More fields of its container, such as ports, securityContext or volumeMounts, and more volumes.
  container: {}
  volumes: []
  nodeSelector: {}
  tolerations: []

operator:
  # More than one requires PostgreSQL. One leads, and the others stand by.
  replicas: 1
  ports:
    # The live API, to which the API server connects for squeue and its siblings. Choose one that the control plane's
    # firewall lets through: 10250 on GKE and EKS.
    live: 8081
    # Metrics and probes.
    http: 8080
  # For a control plane that cannot reach pods' addresses. Both ports must then be free on the operator's node.
  hostNetwork: false
  # How long a node may be NotReady before its jobs are requeued.
  nodeLostAfter: 120s
  # How long a job's pods may take to start, pulling images included, before the job releases its nodes and waits again.
  startDeadline: 600s
  # A large initial heap and less inlining save garbage collection and JIT compilation while a long queue is loaded.
  javaOptions: >-
    -XX:InitialRAMPercentage=30 -XX:MaxRAMPercentage=70 -XX:MetaspaceSize=128m -XX:FreqInlineSize=70 -XX:InlineSmallCode=1000
    -XX:+ExitOnOutOfMemoryError
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1536Mi}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

# A stock kube-scheduler, and Fairlead's extender in the same pod.
scheduler:
  image:
    repository: registry.k8s.io/kube-scheduler
    # Empty means the cluster's own version.
    tag: ""
  # Requests a second to the API server. kube-scheduler's own 50 would limit how fast jobs start.
  qps: 500
  burst: 1000
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  extender:
    javaOptions: -XX:+UseSerialGC -XX:MaxRAMPercentage=60 -XX:FreqInlineSize=70 -XX:InlineSmallCode=1000 -XX:+ExitOnOutOfMemoryError
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 512Mi}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Runs on every node that has the label fairlead.dev/managed=true. See docs/platform-teams/gpus.md.
devicePlugin:
  # Made-up cards, for trials on machines without GPUs. The first entry that names a node, or names none, serves it:
  #   - {nodes: [node1], gpus: 8, type: h100, memory: 80Gi}
  simulate: []
  # How cards get into containers: cdi, env (NVIDIA's container runtime), devices, or auto for the first that works.
  # See docs/platform-teams/gpu-driver.md.
  injection: auto
  # Where NVIDIA's driver is installed on the nodes, or the folder of its libraries. With auto, each node tries
  # /run/nvidia/driver, /home/kubernetes/bin/nvidia and /.
  driverRoot: auto
  # The kubelet's --root-dir.
  kubeletRoot: /var/lib/kubelet
  # The plugin asks containerd here whether CDI and NVIDIA's runtime are on. It judges other runtimes by their version.
  runtimeSocket: /run/containerd/containerd.sock
  health:
    # How often each card is checked.
    interval: 5s
    # How long a card must pass its checks to return to service. It doubles each time the card fails again, up to an hour.
    probation: 30s
    # XIDs that requeue the jobs on a card, besides those that docs/platform-teams/node-health.md lists.
    # Any other XID only closes the card to new jobs.
    fatalXids: []
    # XIDs that take no card out of service, besides 13, 31, 43, 45, 68 and 109, which blame the program.
    ignoredXids: []
  mps:
    # Runs the pod of MPS daemons on each node. Without it, real cards have no MPS shares. See docs/platform-teams/mps.md.
    enabled: true
  # Has the driver hold each shard job to its part of the card's memory, so that its allocations past that part fail.
  # It requires driver 615, cgroup v2 and a card without MIG. See docs/platform-teams/measuring.md.
  limitShardMemory: false
  # Refuses, in the whole cluster, the pods that ask for nvidia.com/gpu and would get past the taint of a node whose
  # NodeProfile has advertiseNvidiaGpu: those that name their node, and other schedulers' pods that tolerate it.
  # See docs/platform-teams/nvidia-plugins.md.
  refuseBypass: false
  # The plugin does little work, so these options give up speed to save memory.
  javaOptions: >-
    -XX:+UseSerialGC -Xms12m -Xmn2m -Xmx96m -XX:MinHeapFreeRatio=5 -XX:MaxHeapFreeRatio=10 -Xss512k
    -Xshare:off -XX:+UseCompactObjectHeaders -XX:-ShrinkHeapInSteps -XX:MarkSweepDeadRatio=0 -XX:SoftRefLRUPolicyMSPerMB=100
    -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=40 -XX:TrimNativeHeapInterval=15000 -XX:-UsePerfData
    -XX:CICompilerCount=1 -XX:+ExitOnOutOfMemoryError --sun-misc-unsafe-memory-access=allow
  resources:
    requests: {cpu: 10m, memory: 160Mi}
    limits: {memory: 384Mi}
  priorityClassName: system-node-critical
  # Labels that a node must have besides fairlead.dev/managed=true, for the plugin and the MPS daemons. The daemons
  # leave out the GPU Operator's nvidia.com/gpu.deploy.* labels, so that a restart of its driver pod does not end them.
  nodeSelector: {}
  tolerations: [{operator: Exists}]
