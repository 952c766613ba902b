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
  - Larger services normally create this instance themselves; creating it by hand is allowed.
  - An organization, a vDC, a catalog (vApp) and an Edge must exist first.
  - internalPortAccess applies only with dnatCreate true; internalAddrAccess applies with dnatCreate or snatCreate true.
  - fromServiceCloudEdgeName, fromServiceCloudVdcName, fromServiceCloudOrgName and fromServiceCloudVmwareUrl are to be set when the resourceRealm is backed by Cloud Director.
