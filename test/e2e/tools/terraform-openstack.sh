# shellcheck shell=bash disable=SC2154
# The group `terraform` has a launcher for this version in its mirror. Unoptimised code compiles sooner.
module=github.com/terraform-provider-openstack/terraform-provider-openstack/v3
go_module provider "$module" v3.4.0
go_build -gcflags=all='-N -l -dwarf=false' -o "$prefix/bin/terraform-provider-openstack_v3.4.0" "$module"

# Pulumi's SDK is current only for Python. It is read, and never run.
conda_install python=3.12 pip
"$prefix/conda/bin/pip" install --quiet --no-deps --no-compile --target "$prefix/python" pulumi-openstack==5.5.3
setting KEELSON_PYTHON_SDKS "$prefix/python"
