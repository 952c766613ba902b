summary: Redis cluster for caching, run by an operator on Kubernetes.
endpoints:
  host: {description: "Host name of the master, inside the realm.", from: ["{internalConnect.master}"]}
  port: {from: ["6379"]}
rules:
  - Port 6379.
  - An access list matters only once an external IP is reserved; an empty list admits every source.
  - The ip space choices come from the organization that hosts the resource platform.
