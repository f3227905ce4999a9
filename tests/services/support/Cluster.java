import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * HDFS on loopback, with one data node and one or two name nodes. The tests change it through a port of its
 * own, so that what they write does not depend on WebHDFS.
 *
 * <p>Arguments: FOLDER CONTROL_PORT NAME_NODES [KEY=VALUE]...
 */
public class Cluster {
    private final MiniDFSCluster cluster;
    private int active;

    Cluster(File folder, int nameNodes, Configuration settings) throws IOException {
        UserGroupInformation.setConfiguration(settings);
        var builder = new MiniDFSCluster.Builder(settings, folder).numDataNodes(1);
        cluster = (nameNodes == 1 ? builder : builder.nnTopology(MiniDFSNNTopology.simpleHATopology())).build();
        active = nameNodes - 1;
        if (nameNodes > 1) {
            cluster.transitionToActive(active);
        }
        cluster.waitActive();
    }

    /** Each name node's HTTP port, then the data node's. */
    String ports(boolean secure) {
        var ports = new StringBuilder();
        for (int i = 0; i < cluster.getNumNameNodes(); i++) {
            var node = cluster.getNameNode(i);
            ports.append((secure ? node.getHttpsAddress() : node.getHttpAddress()).getPort()).append(' ');
        }
        var data = cluster.getDataNodes().get(0);
        return ports.append(secure ? data.getInfoSecurePort() : data.getInfoPort()).toString();
    }

    String perform(HttpExchange exchange) throws IOException {
        FileSystem files = cluster.getFileSystem(active);
        Path path = new Path(null, null, exchange.getRequestURI().getPath());
        switch (exchange.getRequestMethod()) {
            case "PUT" -> {
                // As a job commits a file: under its name only once it is whole.
                Path draft = new Path("/.draft");
                try (OutputStream file = files.create(draft)) {
                    exchange.getRequestBody().transferTo(file);
                }
                files.mkdirs(path.getParent());
                files.delete(path, false);
                files.rename(draft, path);
            }
            case "DELETE" -> files.delete(path, true);
            case "RESTRICT" -> {
                files.setOwner(path, new String(exchange.getRequestBody().readAllBytes()), null);
                files.setPermission(path, new FsPermission("700"));
            }
            case "FAILOVER" -> {
                cluster.transitionToStandby(active);
                active = 1 - active;
                cluster.transitionToActive(active);
                cluster.triggerBlockReports();
            }
            default -> {
                return ports(UserGroupInformation.isSecurityEnabled());
            }
        }
        return "done";
    }

    void answer(HttpExchange exchange) throws IOException {
        int status = 200;
        String reply;
        try {
            reply = perform(exchange);
        } catch (IOException | RuntimeException failure) {
            status = 500;
            reply = failure.toString();
        }
        exchange.sendResponseHeaders(status, reply.getBytes().length);
        try (exchange) {
            exchange.getResponseBody().write(reply.getBytes());
        }
    }

    public static void main(String[] arguments) {
        Configuration settings = new HdfsConfiguration();
        for (int i = 3; i < arguments.length; i++) {
            String[] setting = arguments[i].split("=", 2);
            settings.set(setting[0], setting[1]);
        }
        try {
            var hdfs = new Cluster(new File(arguments[0]), Integer.parseInt(arguments[2]), settings);
            var control = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])), 0);
            control.createContext("/", hdfs::answer);
            control.start();
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1); // Hadoop's threads would keep the process alive
        }
    }
}
