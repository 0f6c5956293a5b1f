# The operator creates pods on behalf of a job's author, so submitting must not give more than the author has.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-submissions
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
    # The operator writes only stand-ins, which fairlead-stand-ins confines. As two conditions, both would be evaluated.
    - name: another-than-the-operator-writes-the-spec
      expression: >-
        request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}' &&
        (oldObject == null || object.spec != oldObject.spec)
  validations:
    # The operator then checks that the pod is of a job of spec.user.
    - expression: >-
        !has(object.spec.parentPod) || (oldObject != null && object.spec.parentPod == oldObject.spec.?parentPod.orValue('')) ||
        object.spec.parentPod == {{ include "fairlead.requestingPod" $ }}
      message: spec.parentPod must be the pod whose service account token makes this request
      reason: Forbidden
    - expression: >-
        !has(object.spec.environmentSecret) ||
        (oldObject != null && object.spec.environmentSecret == oldObject.spec.?environmentSecret.orValue('') &&
          object.spec.?environmentSha256 == oldObject.spec.?environmentSha256) ||
        (has(object.spec.environmentSha256) && object.spec.environmentSecret == object.metadata.name + '-env') ||
        authorizer.group('').resource('secrets').namespace(request.namespace).name(object.spec.environmentSecret).check('get').allowed()
      message: >-
        spec.environmentSecret must be a Secret that you may read, or else be named as the job with -env and come with
        spec.environmentSha256
      reason: Forbidden
    - expression: >-
        !has(object.spec.user) || object.spec.user == request.userInfo.username ||
        (oldObject == null && has(object.spec.parentPod)) ||
        (oldObject != null && object.spec.user == oldObject.spec.?user.orValue('')) ||
        authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: >-
        'spec.user must be ' + request.userInfo.username + '{{ ternary "" " or left out" .Values.requireUser }};' +
        ' to submit for others takes the verb act-for-others on batchjobs'
      reason: Forbidden
    {{- if .Values.requireUser }}
    - expression: oldObject != null || has(object.spec.user) || authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: "'spec.user is required in this cluster, and must be ' + request.userInfo.username"
      reason: Forbidden
    {{- end }}
    - expression: >-
        !has(object.spec.template) ||
        authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
      messageExpression: >-
        'spec.template is only for those who may create pods in ' + request.namespace + ', and ' +
        request.userInfo.username + ' may not; leave it out to get the pod defaults of the partition'
      reason: Forbidden
    - expression: >-
        oldObject == null || !oldObject.?status.?nodeList.hasValue() ||
        object.spec.?timeLimit == oldObject.spec.?timeLimit ||
        authorizer.requestResource.check('extend').allowed()
      message: >-
        spec.timeLimit: to change that of a job that has started takes the verb extend on batchjobs; scontrol update
        can shorten it
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-submissions") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-owners
  labels: {{- include "fairlead.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fairlead.dev]
        apiVersions: ["*"]
        operations: [UPDATE, DELETE]
        resources: [batchjobs]
  matchConditions:
    - name: belongs-to-someone-else
      expression: >-
        has(oldObject.spec.user) && oldObject.spec.user != request.userInfo.username &&
        !(request.userInfo.username in oldObject.?status.?ownerNames.orValue([]))
    # The garbage collector and the namespace controller run as one of the last two.
    - name: not-a-controller
      expression: >-
        request.userInfo.username != '{{ include "fairlead.operatorUser" $ }}' &&
        request.userInfo.username != 'system:kube-controller-manager' &&
        !('system:serviceaccounts:kube-system' in request.userInfo.groups)
  variables:
    - name: pod
      expression: {{ include "fairlead.requestingPod" $ | quote }}
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: earlier
      expression: oldObject.metadata.?annotations.orValue({})
    # A job's pod may leave a request that names it, and the operator checks whose job the pod is of.
    - name: onlyAsks
      expression: >-
        object != null && variables.pod != '' && object.spec == oldObject.spec &&
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?finalizers == oldObject.metadata.?finalizers &&
        dyn(object.metadata).?ownerReferences == dyn(oldObject.metadata).?ownerReferences &&
        variables.earlier.all(name, name in variables.annotations) &&
        variables.annotations.all(name, name == 'fairlead.dev/request' || variables.earlier[?name] == variables.annotations[?name]) &&
        variables.annotations[?'fairlead.dev/request'].orValue('').contains(' #pod=' + variables.pod + ' ')
  validations:
    - expression: variables.onlyAsks || authorizer.requestResource.check('act-for-others').allowed()
      messageExpression: >-
        'this job belongs to ' + oldObject.spec.user + ';' +
        ' to change or delete the jobs of others takes the verb act-for-others on batchjobs'
      reason: Forbidden
---
{{ include "fairlead.enforce" (list $ "fairlead-owners") }}
---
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
---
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
