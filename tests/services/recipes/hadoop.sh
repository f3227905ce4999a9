packages=(openjdk=21 maven krb5)

finish() {
    local options=(-Dmaven.repo.local="$PWD/repository") store
    # This Java trusts only its own list of authorities, which lacks those that a company adds.
    for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
        [ ! -r "$store" ] || options+=(-Djavax.net.ssl.trustStore="$store")
    done
    cp "$tests/recipes/hadoop.xml" pom.xml
    JAVA_HOME=$PWD/lib/jvm mvn --quiet --batch-mode "${options[@]}" \
        dependency:copy-dependencies -DoutputDirectory=jars >&2
    rm -rf repository
}
