packages=(minio-server)
