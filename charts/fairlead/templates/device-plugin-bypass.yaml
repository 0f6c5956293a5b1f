{{- if .Values.devicePlugin.refuseBypass }}
# The taint fairlead.dev/queue-only does not stop these pods, and a kubelet would refuse each as fast as its controller
# makes the next. A policy cannot see the nodes, so this one holds for the whole cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-bypass
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}'
    - name: asks-for-nvidia-gpus
      expression: >-
        {{ include "fairlead.containers" $ }}.exists(c,
          dyn(c).?resources.?limits.orValue({})[?'nvidia.com/gpu'].orValue('0') != '0')
  validations:
    - expression: object.spec.?nodeName.orValue('') == ''
      message: >-
        spec.nodeName: a pod that asks for nvidia.com/gpu must go through the queue; use schedulerName: fairlead and a
        nodeSelector instead
      reason: Forbidden
    - expression: >-
        object.spec.?schedulerName.orValue('') in {{ include "fairlead.schedulerNames" $ }} ||
        !object.spec.?tolerations.orValue([]).exists(t,
          t.?key.orValue('') in ['', 'fairlead.dev/queue-only'] && t.?effect.orValue('') in ['', 'NoSchedule'])
      message: >-
        spec.tolerations: a pod that asks for nvidia.com/gpu may tolerate the taint fairlead.dev/queue-only, or every
        taint, only with schedulerName: fairlead
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-bypass") }}
{{- end }}
