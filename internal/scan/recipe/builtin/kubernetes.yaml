# docs/guides/recipes.md describes the keys.
# The data source kubernetes_resources lists any kind, one namespace at a time. Each kind has its newest type.
within: [metadata.namespace]
omit_if: {generate_name: ^$}

commands:
  env:
    KUBECONFIG: ["{provider.config_path}", "{env.KUBE_CONFIG_PATH}", "{env.KUBE_CONFIG_PATHS}"]
  not_with: [config_context, config_context_auth_info, config_context_cluster, config_paths, host]

references:
  metadata.namespace: kubernetes_namespace_v1
  service.namespace: kubernetes_namespace_v1
  subject.namespace: kubernetes_namespace_v1
  config_map.name: kubernetes_config_map_v1
  config_map_key_ref.name: kubernetes_config_map_v1
  config_map_ref.name: kubernetes_config_map_v1
  image_pull_secret.name: kubernetes_secret_v1
  image_pull_secrets.name: kubernetes_secret_v1
  secret.name: kubernetes_secret_v1
  secret_key_ref.name: kubernetes_secret_v1
  secret_name: kubernetes_secret_v1
  secret_ref.name: kubernetes_secret_v1
  claim_name: kubernetes_persistent_volume_claim_v1
  ingress_class_name: kubernetes_ingress_class_v1
  priority_class_name: kubernetes_priority_class_v1
  runtime_class_name: kubernetes_runtime_class_v1
  service.name: kubernetes_service_v1
  service_account_name: kubernetes_service_account_v1
  service_name: kubernetes_service_v1
  storage_class_name: kubernetes_storage_class_v1
  volume_name: kubernetes_persistent_volume_v1
  role_ref.name if kind=ClusterRole: kubernetes_cluster_role_v1
  role_ref.name if kind=Role: kubernetes_role_v1
  subject.name if kind=ServiceAccount: kubernetes_service_account_v1
  scale_target_ref.name if kind=Deployment: kubernetes_deployment_v1
  scale_target_ref.name if kind=StatefulSet: kubernetes_stateful_set_v1

skip:
  - {when: {row.metadata.ownerReferences: .}, reason: a controller makes it for its owner}
  - {when: {row.metadata.labels.kubernetes.io/bootstrapping: .}, reason: &builtin it comes with the cluster}
  - {when: {row.metadata.labels.addonmanager.kubernetes.io/mode: .}, reason: *builtin}
  - {when: {row.metadata.labels.kube-aggregator.kubernetes.io/automanaged: .}, reason: *builtin}
  - {when: {row.metadata.name: '^(system|kubeadm|eks):'}, reason: *builtin}
  - {when: {row.metadata.annotations.meta.helm.sh/release-name: .}, reason: Helm manages it}

types:
  kubernetes_namespace_v1:
    find:
      - &in_cluster
        data: kubernetes_resources
        with: {api_version: v1, kind: Namespace}
        rows: objects
        # An older cluster lacks some kinds.
        empty: no matches for kind
        id: "{row.metadata.name}"
    skip:
      - {when: {row.metadata.name: ^default$}, reason: *builtin}
      - {when: {row.metadata.name: ^kube-}, reason: 'it belongs to the cluster, with all that is in it'}
  kubernetes_config_map_v1:
    find:
      - &in_namespace
        <<: *in_cluster
        parent: kubernetes_namespace_v1
        unless: {parent.id: ^kube-}
        with: {api_version: v1, kind: ConfigMap, namespace: "{parent.id}"}
        id: "{parent.id}/{row.metadata.name}"
    skip:
      - {when: {row.metadata.name: ^kube-root-ca\.crt$}, reason: &each_namespace it comes with its namespace}
  kubernetes_cron_job_v1:
    find: [{<<: *in_namespace, with: {api_version: batch/v1, kind: CronJob, namespace: "{parent.id}"}}]
    zero_if_unset:
      spec.job_template.spec.backoff_limit: row.spec.jobTemplate.spec.backoffLimit
      spec.job_template.spec.completions: row.spec.jobTemplate.spec.completions
      spec.job_template.spec.parallelism: row.spec.jobTemplate.spec.parallelism
      spec.job_template.spec.template.spec.automount_service_account_token: row.spec.jobTemplate.spec.template.spec.automountServiceAccountToken
      spec.job_template.spec.template.spec.enable_service_links: row.spec.jobTemplate.spec.template.spec.enableServiceLinks
      spec.job_template.spec.template.spec.container.*.security_context.allow_privilege_escalation: row.spec.jobTemplate.spec.template.spec.containers.*.securityContext.allowPrivilegeEscalation
      spec.job_template.spec.template.spec.init_container.*.security_context.allow_privilege_escalation: row.spec.jobTemplate.spec.template.spec.initContainers.*.securityContext.allowPrivilegeEscalation
  kubernetes_daemon_set_v1:
    find: [{<<: *in_namespace, with: {api_version: apps/v1, kind: DaemonSet, namespace: "{parent.id}"}}]
    zero_if_unset: &of_template
      spec.template.spec.automount_service_account_token: row.spec.template.spec.automountServiceAccountToken
      spec.template.spec.enable_service_links: row.spec.template.spec.enableServiceLinks
      spec.template.spec.container.*.security_context.allow_privilege_escalation: row.spec.template.spec.containers.*.securityContext.allowPrivilegeEscalation
      spec.template.spec.init_container.*.security_context.allow_privilege_escalation: row.spec.template.spec.initContainers.*.securityContext.allowPrivilegeEscalation
  kubernetes_deployment_v1:
    find: [{<<: *in_namespace, with: {api_version: apps/v1, kind: Deployment, namespace: "{parent.id}"}}]
    zero_if_unset: *of_template
  kubernetes_horizontal_pod_autoscaler_v2:
    find: [{<<: *in_namespace, with: {api_version: autoscaling/v2, kind: HorizontalPodAutoscaler, namespace: "{parent.id}"}}]
    zero_if_unset: {spec.behavior.scale_down.stabilization_window_seconds: row.spec.behavior.scaleDown.stabilizationWindowSeconds}
    # The defaults, which the provider makes the cluster spell out.
    omit_if:
      spec.behavior: "^\\Q[{\
        \"scale_down\":[{\"policy\":[{\"period_seconds\":15,\"type\":\"Percent\",\"value\":100}],\
        \"select_policy\":\"Max\",\"stabilization_window_seconds\":0}],\
        \"scale_up\":[{\"policy\":[{\"period_seconds\":15,\"type\":\"Pods\",\"value\":4},{\"period_seconds\":15,\"type\":\"Percent\",\"value\":100}],\
        \"select_policy\":\"Max\",\"stabilization_window_seconds\":0}]}]\\E$"
  kubernetes_ingress_v1:
    find: [{<<: *in_namespace, with: {api_version: networking.k8s.io/v1, kind: Ingress, namespace: "{parent.id}"}}]
  kubernetes_job_v1:
    find: [{<<: *in_namespace, with: {api_version: batch/v1, kind: Job, namespace: "{parent.id}"}}]
    zero_if_unset: *of_template
  kubernetes_limit_range_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: LimitRange, namespace: "{parent.id}"}}]
  kubernetes_network_policy_v1:
    find: [{<<: *in_namespace, with: {api_version: networking.k8s.io/v1, kind: NetworkPolicy, namespace: "{parent.id}"}}]
  kubernetes_persistent_volume_claim_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: PersistentVolumeClaim, namespace: "{parent.id}"}}]
    omit_if: {spec.volume_name: ^pvc-}
  kubernetes_pod_disruption_budget_v1:
    find: [{<<: *in_namespace, with: {api_version: policy/v1, kind: PodDisruptionBudget, namespace: "{parent.id}"}}]
  kubernetes_pod_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: Pod, namespace: "{parent.id}"}}]
    zero_if_unset:
      spec.automount_service_account_token: row.spec.automountServiceAccountToken
      spec.container.*.security_context.allow_privilege_escalation: row.spec.containers.*.securityContext.allowPrivilegeEscalation
      spec.init_container.*.security_context.allow_privilege_escalation: row.spec.initContainers.*.securityContext.allowPrivilegeEscalation
    omit: [spec.node_name]
  kubernetes_replication_controller_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: ReplicationController, namespace: "{parent.id}"}}]
    zero_if_unset: *of_template
  kubernetes_resource_quota_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: ResourceQuota, namespace: "{parent.id}"}}]
  kubernetes_role_binding_v1:
    find: [{<<: *in_namespace, with: {api_version: rbac.authorization.k8s.io/v1, kind: RoleBinding, namespace: "{parent.id}"}}]
  kubernetes_role_v1:
    find: [{<<: *in_namespace, with: {api_version: rbac.authorization.k8s.io/v1, kind: Role, namespace: "{parent.id}"}}]
  kubernetes_secret_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: Secret, namespace: "{parent.id}"}}]
    skip:
      - {when: {row.type: ^helm\.sh/}, reason: Helm keeps a release in it}
      - {when: {row.type: ^kubernetes\.io/service-account-token$}, reason: the cluster issues its token}
      - {when: {row.metadata.annotations.cert-manager.io/certificate-name: .}, reason: cert-manager issues it}
  kubernetes_service_account_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: ServiceAccount, namespace: "{parent.id}"}}]
    zero_if_unset: {automount_service_account_token: row.automountServiceAccountToken}
    skip:
      - {when: {row.metadata.name: ^default$}, reason: *each_namespace}
  kubernetes_service_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: Service, namespace: "{parent.id}"}}]
    # The cluster allots an address, and another cluster has another range. None is a choice.
    omit: [spec.cluster_ips]
    omit_if: {spec.cluster_ip: '[.:]'}
    skip: &api_server
      - {when: {row.metadata.namespace: ^default$, row.metadata.name: ^kubernetes$}, reason: *builtin}
  kubernetes_endpoints_v1:
    find: [{<<: *in_namespace, with: {api_version: v1, kind: Endpoints, namespace: "{parent.id}"}}]
    on_request: the cluster makes them for each service that has a selector
    skip: *api_server
  kubernetes_endpoint_slice_v1:
    find: [{<<: *in_namespace, with: {api_version: discovery.k8s.io/v1, kind: EndpointSlice, namespace: "{parent.id}"}}]
    skip: *api_server
  kubernetes_stateful_set_v1:
    find: [{<<: *in_namespace, with: {api_version: apps/v1, kind: StatefulSet, namespace: "{parent.id}"}}]
    zero_if_unset: *of_template

  kubernetes_api_service_v1:
    find: [{<<: *in_cluster, with: {api_version: apiregistration.k8s.io/v1, kind: APIService}}]
  kubernetes_cluster_role_binding_v1:
    find: [{<<: *in_cluster, with: {api_version: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding}}]
  kubernetes_cluster_role_v1:
    find: [{<<: *in_cluster, with: {api_version: rbac.authorization.k8s.io/v1, kind: ClusterRole}}]
  kubernetes_csi_driver_v1:
    find: [{<<: *in_cluster, with: {api_version: storage.k8s.io/v1, kind: CSIDriver}}]
  kubernetes_ingress_class_v1:
    find: [{<<: *in_cluster, with: {api_version: networking.k8s.io/v1, kind: IngressClass}}]
  kubernetes_mutating_webhook_configuration_v1:
    find: [{<<: *in_cluster, with: {api_version: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration}}]
  kubernetes_persistent_volume_v1:
    find: [{<<: *in_cluster, with: {api_version: v1, kind: PersistentVolume}}]
    skip:
      - {when: {row.metadata.annotations.pv.kubernetes.io/provisioned-by: .}, reason: a provisioner makes it for a claim}
  kubernetes_priority_class_v1:
    find: [{<<: *in_cluster, with: {api_version: scheduling.k8s.io/v1, kind: PriorityClass}}]
    skip:
      - {when: {row.metadata.name: ^system-}, reason: *builtin}
  kubernetes_runtime_class_v1:
    find: [{<<: *in_cluster, with: {api_version: node.k8s.io/v1, kind: RuntimeClass}}]
  kubernetes_storage_class_v1:
    find: [{<<: *in_cluster, with: {api_version: storage.k8s.io/v1, kind: StorageClass}}]
    # Unset means false to the cluster, and true to the provider.
    fill: {allow_volume_expansion: {value: false}}
  kubernetes_validating_admission_policy_v1:
    find: [{<<: *in_cluster, with: {api_version: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy}}]
  kubernetes_validating_webhook_configuration_v1:
    find: [{<<: *in_cluster, with: {api_version: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration}}]

  kubernetes_manifest:
    on_request: it holds custom resources and their definitions, whose import always plans an update
    find:
      - <<: *in_cluster
        with: &definitions {api_version: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}
        id: apiVersion=apiextensions.k8s.io/v1,kind=CustomResourceDefinition,name={row.metadata.name}
      - &custom
        # The data source leaves out the names of custom resources.
        parent: custom_kind
        command: [kubectl, get, --all-namespaces, --output=json, --, "{parent.id}"]
        rows: items
        when: {row.metadata.namespace: ^$}
        id: apiVersion={row.apiVersion},kind={row.kind},name={row.metadata.name}
      - <<: *custom
        when: {row.metadata.namespace: .}
        unless: {row.metadata.namespace: ^kube-}
        id: apiVersion={row.apiVersion},kind={row.kind},namespace={row.metadata.namespace},name={row.metadata.name}
    fill:
      manifest:
        from: object
        without:
          - metadata.annotations.kubectl.kubernetes.io/last-applied-configuration
          - metadata.creationTimestamp
          - metadata.finalizers
          - metadata.generation
          - metadata.managedFields
          - metadata.resourceVersion
          - metadata.uid
          - status
    names: ["{object.kind}_{object.metadata.name}"]
    # Those of a Secret.
    secrets: [manifest.data, manifest.stringData]

parents:
  custom_kind:
    find: [{<<: *in_cluster, with: *definitions}]
