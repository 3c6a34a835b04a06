# shellcheck shell=bash disable=SC2154
conda_install terraform=1.15.5 opentofu=1.11.5 terraform-provider-aws=6.46.0 terraform-provider-google=7.33.0
expose "$prefix"/conda/bin/{terraform,tofu}

# launcher NAMESPACE/NAME/VERSION/PLATFORM/FILE PROGRAM
# Every command hashes each provider's package, which for AWS is 1.3 GB. So the mirror holds only launchers.
# OpenTofu looks for the same providers under its own registry's name.
launcher() {
  for registry in registry.terraform.io registry.opentofu.org; do
    printf '#!/bin/bash\nexec %q "$@"\n' "$2" | install -D /dev/stdin "mirror/$registry/$1"
  done
}
for provider in "$prefix"/conda/plugins/registry.terraform.io/*/*/*/*/terraform-provider-*; do
  launcher "${provider#*/registry.terraform.io/}" "$provider"
done

# The group `terraform-openstack` compiles this one, and puts it on PATH.
platform=$(basename "$(dirname "$provider")")
program=terraform-provider-openstack_v3.4.0
launcher "terraform-provider-openstack/openstack/${program##*_v}/$platform/$program" "$program"

cat >terraformrc <<END
provider_installation {
  filesystem_mirror {
    path = "$prefix/mirror"
  }
}
END
setting TF_CLI_CONFIG_FILE "$prefix/terraformrc"
setting TF_IN_AUTOMATION 1
setting TF_INPUT 0
setting CHECKPOINT_DISABLE 1
