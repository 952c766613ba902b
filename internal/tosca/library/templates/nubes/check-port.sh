#!/usr/bin/env bash
# Every network of the platform is a /24, so its first three numbers identify it.
set -eu

if [[ ${address%.*} != "${cidr%.*}" ]]; then
  echo "The machine has $address, outside $cidr. Set its input \"edge\" to the network's name, and give it a dependency on the network." >&2
  exit 1
fi
if [[ ${wanted:-$address} != "$address" ]]; then
  echo "The platform chooses addresses itself, and gave $address. Leave out the port's ip_address." >&2
  exit 1
fi
