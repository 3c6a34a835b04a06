# shellcheck shell=bash
# What every instance does on EC2.

# Prints this machine's {name, address, providerId}.
cloud_identity() {
  local answers
  answers=$(ask_metadata instance-id local-ipv4 placement/availability-zone)
  jq -Rs 'split("\n") as [$id, $address, $zone] | {name: $id, address: $address, providerId: "aws:///\($zone)/\($id)"}' <<<"$answers"
}

# Blocks pods from the instance's credentials. On EC2 the launch template's IMDS hop limit does that.
cloud_shield() { :; }
