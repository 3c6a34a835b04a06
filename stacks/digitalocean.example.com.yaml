# DigitalOcean: three masters behind a load balancer, with a DNS name. Use an SSH key of your own.
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: digitalocean.example.com
spec:
  api:
    loadBalancer:
      type: Public
  authorization:
    rbac: {}
  channel: stable
  cloudLabels:
    team: platform
  cloudProvider: digitalocean
  containerd:
    runc:
      version: 1.4.3
    version: 2.3.4
  dnsZone: example.com
  encryptionConfig: true
  etcdClusters:
    - etcdMembers:
        - instanceGroup: master-ams3-1
          name: "1"
        - instanceGroup: master-ams3-2
          name: "2"
        - instanceGroup: master-ams3-3
          name: "3"
      name: main
    - etcdMembers:
        - instanceGroup: master-ams3-1
          name: "1"
        - instanceGroup: master-ams3-2
          name: "2"
        - instanceGroup: master-ams3-3
          name: "3"
      name: events
  keelson:
    addons:
      cilium:
        version: 1.20.5
      digitalocean-cloud-controller:
        version: 0.1.68
      digitalocean-csi-driver:
        version: 4.16.0
  kubernetesApiAccess:
    - 203.0.113.0/24
  kubernetesVersion: 1.36.3
  masterPublicName: api.digitalocean.example.com
  networking:
    cilium: {}
  nonMasqueradeCIDR: 100.64.0.0/10
  sshAccess:
    - 203.0.113.0/24
  subnets:
    - cidr: 10.0.16.0/20
      name: ams3
      region: ams3
      type: Public
      zone: ams3
  topology:
    dns:
      type: Public
    masters: public
    nodes: public
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: digitalocean.example.com
  name: master-ams3-1
spec:
  image: ubuntu-24-04-x64
  machineType: s-2vcpu-4gb-amd
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-ams3-1
  role: Master
  subnets:
    - ams3
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: digitalocean.example.com
  name: master-ams3-2
spec:
  image: ubuntu-24-04-x64
  machineType: s-2vcpu-4gb-amd
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-ams3-2
  role: Master
  subnets:
    - ams3
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: digitalocean.example.com
  name: master-ams3-3
spec:
  image: ubuntu-24-04-x64
  machineType: s-2vcpu-4gb-amd
  maxSize: 1
  minSize: 1
  nodeLabels:
    kops.k8s.io/instancegroup: master-ams3-3
  role: Master
  subnets:
    - ams3
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  labels:
    kops.k8s.io/cluster: digitalocean.example.com
  name: nodes
spec:
  image: ubuntu-24-04-x64
  machineType: s-2vcpu-4gb-amd
  maxSize: 2
  minSize: 2
  nodeLabels:
    kops.k8s.io/instancegroup: nodes
  role: Node
  subnets:
    - ams3
---
apiVersion: kops.k8s.io/v1alpha2
kind: SSHCredential
metadata:
  labels:
    kops.k8s.io/cluster: digitalocean.example.com
  name: admin
spec:
  publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIF6Lb0S7N9DmgQ2S+949gu3J6wnK9NGYmQZNUr4ZniN4 example
