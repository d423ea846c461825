set -e
sh -n src/driver.sh
cp src/driver.sh toycc
chmod +x toycc
