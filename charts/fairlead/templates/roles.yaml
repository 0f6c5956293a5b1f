# Roles for people. Whoever may view or edit a namespace may view or submit its jobs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-viewer
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [fairlead.dev]
    resources: ["*"]
    verbs: [get, list, watch]
---
# What Slurm shows every user: the queue, history, nodes and policy. It holds no script and no environment.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-observer
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
  annotations:
    fairlead.dev/namespace: {{ .Release.Namespace | quote }}
    # For fairlead doctor.
    fairlead.dev/workloads: {{ include "fairlead.workloads" $ | empty | not | quote }}
    fairlead.dev/scheduler-aliases: {{ include "fairlead.schedulerAliases" $ | quote }}
    fairlead.dev/mutating-policy: {{ include "fairlead.mutatingPolicyVersion" $ | quote }}
rules: {{- include "fairlead.observerRules" $ | nindent 2 }}
{{- with .Values.observers }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fairlead-observers
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fairlead-observer}
subjects: {{- toYaml . | nindent 2 }}
{{- end }}
---
# For the srun --pty of older commands, which do not ask for access. It opens every pod of the namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-interactive
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods/attach]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-user
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [fairlead.dev]
    resources: [batchjobs]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [pods, pods/log, events]
    verbs: [get, list, watch]
  # For the environment that sbatch exports. The policy fairlead-environments allows no other Secret.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-admin
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
rules:
  - apiGroups: [fairlead.dev]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [fairlead.dev]
    resources: [accounts, batchjobs, identities, nodeprofiles, partitions, qoses, reservations, schedulingpolicies]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [fairlead.dev]
    resources: [batchjobs]
    verbs: [act-for-others, extend]
  {{- include "fairlead.observerRules" $ | nindent 2 }}
