summary: A public IP address with DNAT and SNAT rules, attached to an existing service instance.
holds_data: false
params:
  serviceUid: {description: The instance that gets the address., ref: "*"}
  ipSpaceName: {description: "The IP space, such as internet-ipv4-v1, internet-antiddos-v1 or internet-no-antiddos-v1."}
  dnatCreate: {description: Whether inbound traffic is forwarded.}
  snatCreate: {description: Whether outbound traffic leaves from the address.}
  internalAddrAccess:
    description: The private address behind the NAT.
    checks:
      - {when: {dnatCreate: {in: ["true"]}}, format: ipv4, doubtful: true, text: "should be one IPv4 address, such as 10.10.102.10"}
  internalPortAccess:
    description: "Ports to forward, separated by spaces, or all."
    checks:
      - when: {internalPortAccess: {not_in: [all]}}
        format: ports
        doubtful: true
        text: should be ports separated by spaces, or the word all
    when_omitted: The platform forwards port 5432.
  fromServiceNamespace: {description: "Namespace of the owning service, shown with the firewall rules."}
  fromServiceCloudEdgeName: {description: Name of the Edge in Cloud Director.}
  fromServiceCloudEdgeScope: {description: Scope of the Edge in Cloud Director.}
  fromServiceCloudOrgName: {description: Name of the organization in Cloud Director.}
  fromServiceCloudVdcName: {description: Name of the vDC in Cloud Director.}
  fromServiceCloudVmwareUrl: {description: Address of Cloud Director's API.}
  fromServiceVdcGroupName: {description: Name of the vDC group in Cloud Director.}
rules:
  - Larger services make their own address. Use this type only for an instance that does not.
  - An organization, a vDC, a vApp and an Edge must exist first.
  - '`internal_port_access` applies only with `dnat_create`, and `internal_addr_access` with `dnat_create` or `snat_create`.'
  - In a realm that runs on Cloud Director, also set `from_service_cloud_edge_name`, `from_service_cloud_vdc_name`, `from_service_cloud_org_name` and `from_service_cloud_vmware_url`.
  - '`state_out` has the address, under a key that is not known.'
