{{- with include "fairlead.mutatingPolicyVersion" $ }}
# In a namespace with the label, unchanged manifests that ask for GPUs are queued.
apiVersion: admissionregistration.k8s.io/{{ . }}
kind: MutatingAdmissionPolicy
metadata:
  name: fairlead-namespaces
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchLabels: {fairlead.dev/queue: "true"}
      # What Fairlead needs in order to run must not wait for it.
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ list $.Release.Namespace "kube-node-lease" "kube-public" "kube-system" | uniq | toJson }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  matchConditions:
    - name: is-for-the-default-scheduler
      expression: >-
        object.spec.?schedulerName.orValue('') in ['', 'default-scheduler'] && object.spec.?nodeName.orValue('') == ''
    # These two kinds of group give only a number of pods, and so would wait for ever for a head that went elsewhere.
    - name: asks-for-gpus-or-is-counted-in-a-group
      expression: >-
        {{ include "fairlead.containers" $ }}.exists(c,
        {{ include "fairlead.asksForOurs" $ }} ||
        {{ include "fairlead.asksForNvidias" $ }}) ||
        'fairlead.dev/pod-group' in object.metadata.?annotations.orValue({}) ||
        'scheduling.x-k8s.io/pod-group' in object.metadata.?labels.orValue({})
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/spec/schedulerName', value: 'fairlead'}]"
---
apiVersion: admissionregistration.k8s.io/{{ . }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: fairlead-namespaces
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  policyName: fairlead-namespaces
{{- end }}
