# A stand-in makes the operator adopt and stop pods, and suspend their owner. So only the operator may describe one,
# and it is no way to stop pods that one could not delete.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-stand-ins
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [batchjobs]
  matchConditions:
    - name: a-spec-from-the-operator-or-a-stand-in-from-others
      expression: >-
        request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
        ? object != null && (oldObject == null || object.spec != oldObject.spec)
        : (object != null && has(object.spec.workload)) || (oldObject != null && has(oldObject.spec.workload))
  variables:
    - name: byOperator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
  validations:
    - expression: >-
        variables.byOperator || object == null || (oldObject != null && object.spec.?workload == oldObject.spec.?workload)
      message: >-
        only Fairlead's operator may set, change or remove spec.workload; it makes such a job for pods with
        spec.schedulerName: fairlead
      reason: Forbidden
    - expression: >-
        !variables.byOperator || object == null ||
        (has(object.spec.workload) && (oldObject == null || has(oldObject.spec.workload)))
      message: Fairlead's operator may write the spec of no job but a stand-in, which has spec.workload
      reason: Forbidden
    - expression: >-
        object == null ||
        !(has(object.spec.user) || has(object.spec.parentPod) || has(object.spec.script) || has(object.spec.command) ||
          has(object.spec.template) || has(object.spec.environmentSecret))
      message: a job with spec.workload can have no user, parentPod, script, command, template or environmentSecret
      reason: Forbidden
    - expression: >-
        variables.byOperator || authorizer.group('').resource('pods').namespace(request.namespace).check('delete').allowed() ||
        authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: >-
        'this job stands for pods that another controller makes; to change, cancel or delete it takes the right to' +
        ' delete pods in ' + request.namespace + ', or the verb act-for-others on batchjobs'
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-stand-ins") }}
