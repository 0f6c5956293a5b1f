# sbatch has to create a Secret. Of other types it could be a service account's token, or one that a pod waits for.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-environments
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [secrets]
  matchConditions:
    # It creates BatchJobs too, and has a policy of its own below.
    - name: not-the-operator
      expression: request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}'
    - name: not-an-environment
      expression: object.?type.orValue('') != 'fairlead.dev/environment' || !object.metadata.name.endsWith('-env')
  validations:
    - expression: >-
        authorizer.requestResource.check('update').allowed() ||
        !authorizer.group('fairlead.dev').resource('batchjobs').namespace(request.namespace).check('create').allowed()
      message: the role fairlead-user may create only Secrets of the type fairlead.dev/environment, named as a job with -env
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-environments") }}
---
# The operator learns whether a Secret exists from a dry run of creating it, which RBAC cannot tell from a real one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-operator-secrets
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [secrets]
  matchConditions:
    - name: is-the-operator
      expression: request.userInfo.username == '{{ include "fairlead.operatorUser" $ }}'
  validations:
    - expression: request.dryRun || request.namespace == '{{ .Release.Namespace }}'
      message: outside its own namespace, Fairlead's operator may create a Secret only as a dry run
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-operator-secrets") }}
