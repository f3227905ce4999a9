timeZone: Asia/Shanghai
limits:
  mirror: 100 GB
  snapshots: 200 GB
