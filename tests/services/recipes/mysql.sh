packages=(mysql-server=9.6 mysql-client=9.6)
