package dev.lakespec.tests;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/**
 * Hive's metastore service, with a Derby database in the working folder. Hive's own main class
 * cannot be told to listen on loopback alone.
 */
final class MetastoreServer {
  private MetastoreServer() {}

  /** The arguments are the port, and then Hadoop settings as {@code key=value}. */
  public static void main(String[] arguments) throws Exception {
    HiveConf settings = new HiveConf();
    settings.set("hive.metastore.schema.verification", "false");
    settings.set("datanucleus.schema.autoCreateAll", "true");
    Stream.of(arguments)
        .skip(1)
        .map(each -> each.split("=", 2))
        .forEach(each -> settings.set(each[0], each[1]));
    TProcessor processor =
        new ThriftHiveMetastore.Processor<>(
            HiveMetaStore.newRetryingHMSHandler(
                new HiveMetaStore.HMSHandler("test", settings, false), settings, false));
    TServerSocket socket =
        new TServerSocket(
            new InetSocketAddress(
                InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])));
    new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(processor)).serve();
  }
}
