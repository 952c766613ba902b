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
  vmCpu: {description: "CPU, in cores."}
  vmRam: {description: "Memory, in GB."}
  vmDisk: {description: "An extra disk, in GB. The image fixes the system disk."}
  imageVm: {description: "The image, such as Ubuntu_22-20G, Debian_13-20G or RockyLinux_9-16G-cloudinit.", value_list: open}
  userLogin: {description: The SSH account.}
  userPublicKey: {description: "The account's public key, in OpenSSH format."}
  cloudInit: {description: A cloud-config document.}
  ipSpaceName: {description: "IP space of the public address, or no-needed for none."}
  sameSnat: {description: Whether the VM goes out through its own public address rather than the shared SNAT.}
  accessIpList: {description: Addresses and subnets that may reach the public address., access_list: true}
  accessPortList:
    description: Ports open from outside. The platform also opens 22 and 10050.
    platform_adds: [{port: "22", type: tcp}, {port: "10050", type: tcp}]
  accessPortList.port: {description: "The port, as a string."}
  accessPortList.type: {description: The protocol.}
rules:
  - The vApp (26) must exist first. vmName must be unique; the scope is not stated.
  - suspend stops the VM and resume starts it. No waiting period before delete is documented.
  - The reserved ipSpaceName value no-needed means no public IP; Zabbix metrics are then not collected.
  - 'Documented images, with system disk size: RockyLinux_9-16G-cloudinit (Rocky 9, 16 GB), Ubuntu_22-20G (22.04, 20 GB), Debian_13-20G (13, 20 GB). Each runs on 1 vCPU and 1 GB RAM and supports cloud-init.'
  - The image fixes the system disk; vmDisk adds a further disk.
  - The platform opens 22/tcp and 10050/tcp by itself, whatever accessPortList holds.
  - accessPortList is sent as JSON text with ports as strings, shaped [{"port":"443","type":"tcp"}]; type all covers both tcp and udp.
  - accessIpList matters only with a public IP. Left empty, it becomes 0.0.0.0/0. Its regex rejects an empty JSON array.
  - sameSnat false puts the VM behind the shared SNAT. True puts it behind the public IP made for it, and the shared SNAT is then optional.
  - cloud-init has a 5-minute timeout and cannot write files; the VM may be reachable before it finishes. On redeploy, cloud-init can add users but not install packages, run commands or write files.
  - There are no VM backups.
  - The manual lists a required needAddZabbixTemplate flag that no operation has.
