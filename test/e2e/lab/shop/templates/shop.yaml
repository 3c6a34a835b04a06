apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data: {{ toJson .Values }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
