# Fills an empty cluster, as people would by hand.
secret=CANARY-must-not-reach-any-file
kubectl create -f - <<YAML
---
{apiVersion: v1, kind: List, items: [
 {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: web}}},
 {apiVersion: v1, kind: Namespace, metadata: {name: staging}},
 {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000},
 {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: example.com/disk},
 {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {attachRequired: true}},
 {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: edge}, spec: {controller: example.com/edge}},
 {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: boxed}, handler: runsc},
 {apiVersion: v1, kind: PersistentVolume, metadata: {name: archive},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: fast, hostPath: {path: /srv/archive}}},
 {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads, namespace: shop},
  spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}},
 {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: shop}},
 {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: staging}, automountServiceAccountToken: false},
 {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: staging}, data: {LOG_LEVEL: debug}},
 {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {owner: anna}},
 {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {
  PGPASSWORD: $secret-1, limits.json: '{"burst":20,"rate":5}', app.yaml: "db:\n  user: shop\n  password: $secret-2\n"}},
 {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, stringData: {url: $secret-3}},
 {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}, ports: [{port: 80}]}},
 {apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}, spec: {clusterIP: None, selector: {app: db}, ports: [{port: 5432}]}},
 {apiVersion: v1, kind: LimitRange, metadata: {name: modest, namespace: staging}, spec: {limits: [{type: Container, default: {cpu: 500m}}]}},
 {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed, namespace: shop}, spec: {podSelector: {}, policyTypes: [Ingress]}},
 {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {
  metadata: {labels: {app: web}},
  spec: {serviceAccountName: web, priorityClassName: urgent,
   volumes: [{name: uploads, persistentVolumeClaim: {claimName: uploads}}, {name: scratch, emptyDir: {}}, {name: settings, configMap: {name: settings}}],
   containers: [{name: web, image: "shop/web:1.4", args: [--api-token, $secret-4, --workers=4], envFrom: [{configMapRef: {name: settings}}],
    env: [{name: URL, valueFrom: {secretKeyRef: {name: db, key: url}}}, {name: SMTP_PASS, value: $secret-5}]}]}}}},
 {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {serviceName: db, selector: {matchLabels: {app: db}}, template: {
  metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1"}]}}}},
 {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs, namespace: shop}, spec: {selector: {matchLabels: {app: logs}}, template: {
  metadata: {labels: {app: logs}}, spec: {containers: [
   {name: logs, image: "logs:1", securityContext: {readOnlyRootFilesystem: true}},
   {name: strict, image: "logs:1", securityContext: {allowPrivilegeEscalation: false}}]}}}},
 {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: shop},
  spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}},
 {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard}, webhooks: [
  {name: guard.example.com, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Ignore,
   clientConfig: {service: {name: web, namespace: shop}}, rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [DELETE], resources: [nothings]}]}]}]}
YAML
shop() { kubectl -n shop "$@"; }
kubectl create clusterrole reader --verb=get,list --resource=nodes
kubectl create clusterrolebinding ops-read --clusterrole=reader --group=ops
shop create role reader --verb=get,list --resource=configmaps
shop create rolebinding web-reads --role=reader --serviceaccount=staging:web
shop create ingress web --class=edge --rule='shop.example/*=web:80'
shop create cronjob report --image=report:1 --schedule='0 3 * * *'
shop create job migrate --image=migrate:1
shop create poddisruptionbudget web --selector=app=web --min-available=1
kubectl -n staging create quota limits --hard=pods=20
kubectl create -f - <<YAML
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: backups.example.com},
 spec: {group: example.com, scope: Namespaced, names: {plural: backups, kind: Backup}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {days: {type: integer}}}}}}}]}}
YAML
until kubectl get backups; do sleep 0.3; done
echo '{"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "nightly"}, "spec": {"days": 7}}' | shop create -f -

# What a schedule and Helm would add.
shop create job report-29000000 --from=cronjob/report
shop create configmap charted
shop annotate configmap charted meta.helm.sh/release-name=chart
shop wait --for=jsonpath='{.status.phase}'=Bound persistentvolumeclaim/uploads --timeout=2m
