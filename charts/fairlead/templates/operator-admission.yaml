# RBAC cannot confine a patch to one annotation.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-nodes
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [nodes]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
  variables:
    - name: before
      expression: oldObject.metadata.?annotations.orValue({})
    - name: after
      expression: object.metadata.?annotations.orValue({})
    # The autoscalers' annotations are the operator's only while fairlead.dev/kept names them.
    {{- $guards := "['cluster-autoscaler.kubernetes.io/scale-down-disabled', 'karpenter.sh/do-not-disrupt']" }}
    - name: claimsAnothers
      expression: >-
        {{ $guards }}.exists(name, name in variables.before &&
          variables.after[?'fairlead.dev/kept'].orValue('').contains(name) &&
          !variables.before[?'fairlead.dev/kept'].orValue('').contains(name))
    - name: own
      expression: >-
        ['fairlead.dev/auto-drain', 'fairlead.dev/kept'] +
        {{ $guards }}.filter(name,
          (name in variables.before ? variables.before : variables.after)[?'fairlead.dev/kept'].orValue('').contains(name))
    {{- $others := "filter(t, t.key != 'fairlead.dev/queue-only' || t.effect != 'NoSchedule')" }}
    - name: sameOtherTaints
      expression: >-
        object.?spec.?taints.orValue([]).{{ $others }} ==
        oldObject.?spec.?taints.orValue([]).{{ $others }}
  validations:
    - expression: >-
        variables.sameOtherTaints && !variables.claimsAnothers &&
        {{- range list "podCIDR" "podCIDRs" "providerID" "unschedulable" "configSource" "externalID" }}
        object.?spec.?{{ . }} == oldObject.?spec.?{{ . }} &&
        {{- end }}
        (object.?spec == oldObject.?spec || object.?spec.?taints != oldObject.?spec.?taints) &&
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        object.metadata.?generateName == oldObject.metadata.?generateName &&
        variables.before.all(name, name in variables.own || name in variables.after) &&
        variables.after.all(name, name in variables.own ||
          (name in variables.before && variables.before[name] == variables.after[name]))
      message: >-
        Fairlead's operator may change nothing of a Node but the annotation fairlead.dev/auto-drain, its own
        annotations against scale-down, and the taint fairlead.dev/queue-only:NoSchedule
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-nodes") }}
---
# RBAC cannot confine a write to some of a namespace's pods.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-placeholders
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [pods/status]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
  validations:
    - expression: >-
        oldObject.spec.?schedulerName.orValue('') == 'fairlead-placeholder' && oldObject.spec.?nodeName.orValue('') == ''
      message: Fairlead's operator may write the status of no pod but its placeholders
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-placeholders") }}
