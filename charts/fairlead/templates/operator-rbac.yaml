apiVersion: v1
kind: ServiceAccount
metadata:
  name: fairlead-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-operator
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
rules:
  - apiGroups: [fairlead.dev]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [fairlead.dev]
    resources:
      - accounts/status
      - batchjobs/status
      - identities/status
      - nodeprofiles/status
      - partitions/status
      - qoses/status
      - reservations/status
      - schedulingpolicies/status
    verbs: [update, patch]
  # For its finalizer, and for finished jobs that asked to expire.
  - apiGroups: [fairlead.dev]
    resources: [batchjobs]
    verbs: [patch, delete]
  - apiGroups: [fairlead.dev]
    resources: [batchjobs/finalizers]
    verbs: [update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  # It drains a node, or keeps it from scale-down, by annotations, and keeps one taint. The policy fairlead-operator-nodes
  # allows it no other change.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # A job that misses its start deadline quotes its pod's last warning.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # Before anyone is preempted for a job, the operator makes sure that its pods could start.
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, persistentvolumes]
    verbs: [get]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]
  # Only as a dry run, which tells whether a Secret exists without the right to read it. The policy
  # fairlead-operator-secrets enforces that.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  {{- if include "fairlead.workloads" $ }}
  # The jobs that stand in for other controllers' pods. The admission policy fairlead-stand-ins allows it no others.
  - apiGroups: [fairlead.dev]
    resources: [batchjobs]
    verbs: [create]
  # Their owners, which say how many pods start together.
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
  - {apiGroups: [apps], resources: [statefulsets], verbs: [get]}
  - {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [get]}
  - {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [get]}
  - {apiGroups: [scheduling.x-k8s.io], resources: [podgroups], verbs: [get]}
  - {apiGroups: [trainer.kubeflow.org], resources: [trainjobs], verbs: [get]}
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get]
  - {apiGroups: [ray.io], resources: [rayclusters, rayjobs], verbs: [get]}
  {{- end }}
  {{- if .Values.images.jobPullSecrets }}
  # A pod that names pull Secrets no longer gets those of its ServiceAccount, unless it names them too.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get]
  {{- end }}
---
{{ include "fairlead.clusterRoleBinding" (list $ "operator" "fairlead-operator" "fairlead-operator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fairlead-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
rules:
  # Job numbers and usage. The operator makes these itself, so they outlive the release.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames:
      - fairlead-ended-jobs
      - fairlead-job-ids
      - fairlead-usage
      # It answers fairlead restore in this one.
      - fairlead-restore
      {{- /* The parts of a value that outgrows its ConfigMap, as DocumentParts names them. */}}
      {{- range $set := list "fairlead-ended-jobs-a" "fairlead-ended-jobs-b" "fairlead-usage-a" "fairlead-usage-b" }}
      {{- range $index := until 16 }}
      - {{ $set }}{{ $index }}
      {{- end }}
      {{- end }}
    verbs: [update]
  # Those, and the copies that it makes of any that is damaged, whose names cannot be known beforehand.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [fairlead-operator]
    verbs: [get, update, patch]
  # The live API's token.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [fairlead-live]
    verbs: [get]
  # What asks an autoscaler for a pool's nodes. It marks its placeholder pods as unschedulable itself, and the policy
  # fairlead-operator-placeholders lets it write no other pod's status.
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [list, create, delete]
  - apiGroups: [autoscaling.x-k8s.io]
    resources: [provisioningrequests]
    verbs: [get, create, delete]
  # RBAC cannot limit a create by name.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fairlead-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fairlead.componentLabels" (list $ "operator") | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fairlead-operator}
subjects:
  - {kind: ServiceAccount, name: fairlead-operator, namespace: {{ .Release.Namespace | quote }}}
