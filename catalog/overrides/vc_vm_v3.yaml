summary: A Linux virtual machine in a vApp, with SSH key login, optional public IP, firewall lists and cloud-init.
operations:
  create: {timeout: 15m}
  modify: {timeout: 15m}
  redeploy:
    description: Deploys the VM again. A parameter that is left out takes the VM's own value.
    timeout: 15m
    warning: The VM is deployed again, which interrupts it. The platform keeps no backups of VMs.
params:
  vappUid: {description: The vApp that holds the VM.}
  vmName: {description: Name of the VM.}
  vmCpu: {description: "CPU, in cores.", size: true}
  vmRam: {description: "Memory, in GB.", size: true}
  vmDisk: {description: "An extra disk, in GB. The image fixes the system disk.", size: true}
  imageVm: {description: "The image, such as Ubuntu_22-20G, Debian_13-20G or RockyLinux_9-16G-cloudinit.", value_list: open}
  userLogin: {description: The SSH account.}
  userPublicKey:
    description: "The account's public key, in OpenSSH format."
    checks:
      - {matches: '(^|\s)(ssh|ecdsa|sk)-\S+\s+\S', doubtful: true, text: "should be a public key in OpenSSH format; give the content of the .pub file"}
  cloudInit:
    description: A cloud-config document.
    free_text: true
    checks:
      - {avoids: '(?m)^"?write_files"?:', doubtful: true, text: "has write_files, but the platform's cloud-init cannot write files; copy them over SSH"}
  ipSpaceName: {description: "IP space of the public address, or no-needed for none."}
  sameSnat: {description: Whether the VM goes out through its own public address rather than the shared SNAT.}
  accessIpList:
    description: Addresses and subnets that may reach the public address.
    access_list: true
    checks:
      - when: {ipSpaceName: {not_in: ["", no-needed]}}
        on: [create, modify]
        given: true
        doubtful: true
        text: is not set, so every address may reach the VM; list those that may, or write ["0.0.0.0/0"] to admit all
  accessPortList:
    description: Ports open from outside. The platform also opens 22 and 10050.
    platform_adds: [{port: "22", type: tcp}, {port: "10050", type: tcp}]
  accessPortList.port:
    description: "The port, as a string."
    checks:
      - {format: ports, doubtful: true, text: should be a port from 1 to 65535}
  accessPortList.type: {description: The protocol.}
rules:
  - '`vapp_uid` must name an existing `nubes_vapp`. `vm_name` must be unique; the platform does not say among which VMs.'
  - '`image_vm` fixes the system disk, and `vm_disk` adds another. The documented images are `"RockyLinux_9-16G-cloudinit"` (16 GB), `"Ubuntu_22-20G"` and `"Debian_13-20G"` (20 GB each). Each runs on 1 vCPU and 1 GB, and has cloud-init.'
  - With `ip_space_name = "no-needed"` the VM has no public address, and Zabbix collects no metrics from it.
  - With a public address, list in `access_ip_list` who may connect. It cannot be empty, and by default admits everyone.
  - The platform opens TCP ports 22 and 10050, whatever `access_port_list` holds. The `type` `"all"` means both TCP and UDP.
  - With `same_snat` the VM goes out through its own public address. Without it, it needs the Edge's shared SNAT.
  - '`cloud_init` may run for 5 minutes, and cannot write files. The VM may answer before it has finished. On a redeploy it can only add users.'
  - Suspending powers the VM off. The platform keeps no backups of VMs.
  - '`state_out` has the VM''s addresses, under keys that are not known.'
