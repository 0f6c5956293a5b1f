apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-metadata
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [batchjobs]
  matchConditions:
    - name: not-the-operator
      expression: request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}'
  variables:
    - name: earlier
      expression: oldObject.metadata.?annotations[?'fairlead.dev/request'].orValue('')
    - name: request
      expression: object.metadata.?annotations[?'fairlead.dev/request'].orValue('')
    # A cancel of the whole job that the operator cannot refuse, as it would one with a line break or with #pod=.
    - name: cancels
      expression: >-
        variables.request.matches(r'^cancel( #by=[^#\p{Cc}\p{Zl}\p{Zp}]*)?$')
  validations:
    {{- include "fairlead.keepsFinalizer" "fairlead.dev/usage" | nindent 4 }}
    # A job has one annotation for requests, so a second would silently replace one that the operator has yet to see.
    # A cancel makes any other pointless, but for an administrator's hold, which is to outlast a cancel and a requeue.
    - expression: >-
        variables.request == variables.earlier || (variables.cancels && !variables.earlier.matches('^[^a-z]*adminhold')) ||
        variables.earlier == '' || variables.earlier == oldObject.?status.?request.?value.orValue('')
      messageExpression: >-
        'the request "' + variables.earlier + '" has not been carried out yet; try again in a moment'
---
{{ include "fairlead.enforce" (list $ "fairlead-metadata") }}
---
{{- $request := "object.metadata.?annotations[?'fairlead.dev/request'].orValue('')" }}
{{- $isNew := printf "oldObject == null || %s != oldObject.metadata.?annotations[?'fairlead.dev/request'].orValue('')" $request }}
# The operator cannot see who wrote a request, so it trusts the verb. No hold can be stored between this check and the
# request's turn, because fairlead-metadata allows one request at a time.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-holds
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [batchjobs]
  matchConditions:
    - name: makes-a-request
      expression: {{ $isNew | quote }}
  variables:
    - name: request
      expression: {{ $request | quote }}
  validations:
    - expression: >-
        !variables.request.matches('^[^a-z]*adminhold') || authorizer.requestResource.check('act-for-others').allowed()
      message: adminhold takes the verb act-for-others on batchjobs; ask for hold instead
      reason: Forbidden
    - expression: >-
        oldObject == null || !oldObject.?status.?hold.?adminTasks.hasValue() ||
        !variables.request.matches('^[^a-z]*(release|uhold)') || authorizer.requestResource.check('act-for-others').allowed()
      message: >-
        an administrator holds this job, and to lift that takes the verb act-for-others on batchjobs; urelease lifts
        your own hold on other tasks
      reason: Forbidden
    - expression: >-
        !variables.request.matches('^[^a-z]*extend') || authorizer.requestResource.check('extend').allowed()
      message: extend takes the verb extend on batchjobs; ask for update instead
      reason: Forbidden
    # As for writing its spec: an update can choose the nodes and the files of pods that the requester could not make.
    - expression: >-
        !has(object.spec.template) || !variables.request.matches('^[^a-z]*(update|extend)') ||
        authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
      messageExpression: >-
        'a job with a template can be updated only by those who may create pods in ' + request.namespace
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-holds") }}
---
# Older commands send hold for an administrator too, who would take it to bind.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-hold-warning
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [batchjobs]
  matchConditions:
    - name: makes-a-request
      expression: {{ $isNew | quote }}
  validations:
    - expression: >-
        !{{ $request }}.matches('^[^a-z]*hold') ||
        object.spec.?user.orValue(request.userInfo.username) == request.userInfo.username ||
        !authorizer.requestResource.check('act-for-others').allowed()
      message: the job's owner can release this hold; ask for adminhold to prevent that, or for uhold to allow it
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fairlead-hold-warning
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  policyName: fairlead-hold-warning
  validationActions: [Warn]
