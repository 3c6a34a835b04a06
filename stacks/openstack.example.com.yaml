# OpenStack: three masters in a private subnet behind Octavia, with a bastion and Designate. Use your site's region,
# zones, flavors, image and external network, and an SSH key of your own.
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: openstack.example.com
spec:
  api:
    loadBalancer:
      type: Public
  authorization:
    rbac: {}
  channel: stable
  cloudConfig:
    openstack:
      loadbalancer:
        provider: amphora
        useOctavia: true
      router:
        externalNetwork: public
  cloudLabels:
    team: platform
  cloudProvider: openstack
  containerd:
    runc:
      version: 1.4.3
    version: 2.3.4
  dnsZone: example.com
  encryptionConfig: true
  etcdClusters:
    - etcdMembers:
        - instanceGroup: master-zone-1
          name: "1"
        - instanceGroup: master-zone-2
          name: "2"
        - instanceGroup: master-zone-3
          name: "3"
      name: main
    - etcdMembers:
        - instanceGroup: master-zone-1
          name: "1"
        - instanceGroup: master-zone-2
          name: "2"
        - instanceGroup: master-zone-3
          name: "3"
      name: events
  keelson:
    addons:
      cilium:
        version: 1.20.5
      cinder-csi-driver:
        version: 1.36.0
      openstack-cloud-controller:
        version: 1.36.0
  kubernetesApiAccess:
    - 203.0.113.0/24
  kubernetesVersion: 1.36.3
  masterPublicName: api.openstack.example.com
  networkCIDR: 10.30.0.0/16
  networking:
    cilium: {}
  nonMasqueradeCIDR: 100.64.0.0/10
  sshAccess:
    - 203.0.113.0/24
  subnets:
    - cidr: 10.30.32.0/19
      name: private
      region: RegionOne
      type: Private
    - cidr: 10.30.0.0/22
      name: utility
      region: RegionOne
      type: Utility
  topology:
    bastion:
      bastionPublicName: bastion.openstack.example.com
    dns:
      type: Public
    masters: private
    nodes: private
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: master-zone-1
spec:
  image: ubuntu-24.04
  machineType: m1.medium
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-zone-1
  role: Master
  subnets:
    - private
  zones:
    - zone-1
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: master-zone-2
spec:
  image: ubuntu-24.04
  machineType: m1.medium
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-zone-2
  role: Master
  subnets:
    - private
  zones:
    - zone-2
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: master-zone-3
spec:
  image: ubuntu-24.04
  machineType: m1.medium
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-zone-3
  role: Master
  subnets:
    - private
  zones:
    - zone-3
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  annotations:
    # For a virtual IP that moves between the nodes.
    openstack.kops.io/allowedAddressPair/0: 10.30.63.250
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: nodes
spec:
  image: ubuntu-24.04
  machineType: m1.medium
  maxSize: 3
  minSize: 3
  nodeLabels:
    kops.k8s.io/instancegroup: nodes
  role: Node
  rootVolumeSize: 64
  subnets:
    - private
  zones:
    - zone-1
    - zone-2
    - zone-3
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: bastions
spec:
  image: ubuntu-24.04
  machineType: m1.small
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: bastions
  role: Bastion
  subnets:
    - utility
---
apiVersion: kops.k8s.io/v1alpha2
kind: SSHCredential
metadata:
  labels:
    kops.k8s.io/cluster: openstack.example.com
  name: admin
spec:
  publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIF6Lb0S7N9DmgQ2S+949gu3J6wnK9NGYmQZNUr4ZniN4 example
