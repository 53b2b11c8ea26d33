import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.hdfs.tools.ECAdmin;
import org.apache.hadoop.hdfs.tools.StoragePolicyAdmin;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/**
 * Runs a MiniDFSCluster until standard input closes. Each line there is a command, as URL-encoded
 * words. Each reply is "ok N" or "error N", a newline, and N bytes. The arguments are the cluster's
 * folder and whether to delete it at the end.
 */
public final class Launcher {
  private static final String NAMESERVICE = "minidfs";

  private final File dir;
  private final Configuration conf = new HdfsConfiguration();
  private final Configuration site = new Configuration(false); // what clients are told
  private final List<DatanodeID> datanodes = new ArrayList<>();
  private final Map<Integer, MiniDFSCluster.DataNodeProperties> stopped = new HashMap<>();
  private final Map<String, FSDataOutputStream> openFiles = new HashMap<>();
  private MiniDFSCluster cluster;
  private FileSystem writer; // not in the cache of clients, which each tool closes
  private int active;

  private Launcher(File dir) {
    this.dir = dir;
  }

  public static void main(String[] args) throws IOException {
    PrintStream replies = System.out;
    System.setOut(System.err);
    File dir = new File(args[0]);
    try {
      Launcher launcher = new Launcher(dir);
      // Commands run aside, so that this thread sees the parent go even if one hangs.
      ExecutorService worker = Executors.newSingleThreadExecutor();
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      in.lines().forEach(line -> worker.execute(() -> launcher.answer(line, replies)));
      if (Boolean.parseBoolean(args[1])) {
        FileUtil.fullyDelete(dir);
      }
    } catch (Throwable e) {
      e.printStackTrace();
    }
    // HDFS recovers from its edit log, and an orderly shutdown takes seconds.
    Runtime.getRuntime().halt(0);
  }

  private void answer(String line, PrintStream replies) {
    String[] words = Arrays.stream(line.split(" ", -1))
        .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8)).toArray(String[]::new);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(body, true, StandardCharsets.UTF_8);
    String status = "ok";
    try {
      run(words[0], Arrays.copyOfRange(words, 1, words.length), out);
    } catch (Throwable e) {
      e.printStackTrace();
      status = "error";
      body.reset();
      out.print(e);
    }
    replies.print(status + " " + body.size() + "\n");
    replies.write(body.toByteArray(), 0, body.size());
    replies.flush();
  }

  private void run(String command, String[] args, PrintStream out) throws Exception {
    switch (command) {
      case "set" -> conf.set(args[0], args[1]);
      case "kerberos" -> startKerberos(args[0]);
      case "start" -> start(Integer.parseInt(args[0]), Boolean.parseBoolean(args[1]), args[2], out);
      case "stop-datanode" -> {
        int i = Integer.parseInt(args[0]);
        stopped.computeIfAbsent(i, unused -> cluster.stopDataNode(datanodes.get(i).getXferAddr()));
      }
      case "declare-dead" -> cluster.setDataNodeDead(datanodes.get(Integer.parseInt(args[0])));
      case "restart-datanode" -> {
        cluster.restartDataNode(stopped.remove(Integer.parseInt(args[0])), true);
        cluster.waitActive();
      }
      case "start-namenode" -> cluster.restartNameNode(active, false);
      case "demote" -> cluster.transitionToStandby(active);
      case "kill-namenode" -> cluster.shutdownNameNode(active);
      case "promote" -> cluster.transitionToActive(active = 1 - active);
      case "fs" -> runTool(new FsShell(), args, out);
      case "ec" -> runTool(new ECAdmin(conf), args, out);
      case "dfsadmin" -> runTool(new DFSAdmin(conf), args, out);
      case "storagepolicies" -> runTool(new StoragePolicyAdmin(conf), args, out);
      case "flush" -> flush(args[0], args[1]);
      case "close" -> openFiles.remove(args[0]).close();
      case "encryption-zone" -> makeEncryptionZone(args[0]);
      case "replace-keys" -> replaceKeys(Long.parseLong(args[0]));
      default -> throw new IllegalArgumentException("unknown command " + command);
    }
  }

  private void start(int count, boolean failover, String storageTypes, PrintStream out) throws Exception {
    StorageType[] types = Arrays.stream(storageTypes.split(",")).map(StorageType::valueOf).toArray(StorageType[]::new);
    File storage = new File(dir, "storage");
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(conf, storage)
        .numDataNodes(count).storagesPerDatanode(types.length).storageTypes(types).format(!storage.exists());
    if (failover) {
      builder.nnTopology(new MiniDFSNNTopology().addNameservice(new MiniDFSNNTopology.NSConf(NAMESERVICE)
          .addNN(new MiniDFSNNTopology.NNConf("nn0")).addNN(new MiniDFSNNTopology.NNConf("nn1"))));
    }
    cluster = builder.build();
    if (failover) {
      cluster.transitionToActive(0);
      share("fs.defaultFS", "hdfs://" + NAMESERVICE);
      share("dfs.nameservices", NAMESERVICE);
      share("dfs.ha.namenodes." + NAMESERVICE, "nn0,nn1");
      share("dfs.client.failover.proxy.provider." + NAMESERVICE,
          "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
      for (int i = 0; i < 2; i++) {
        share("dfs.namenode.rpc-address." + NAMESERVICE + ".nn" + i, "127.0.0.1:" + cluster.getNameNodePort(i));
      }
    } else {
      // A Kerberos principal names a host, not an address.
      String host = UserGroupInformation.isSecurityEnabled() ? "localhost" : "127.0.0.1";
      share("fs.defaultFS", "hdfs://" + host + ":" + cluster.getNameNodePort());
    }
    for (String key : List.of("dfs.replication", "dfs.blocksize")) {
      share(key, conf.get(key));
    }
    File confDir = new File(dir, "conf");
    confDir.mkdirs();
    try (OutputStream xml = new FileOutputStream(new File(confDir, "core-site.xml"))) {
      site.writeXml(xml);
    }
    out.println(site.get("fs.defaultFS"));
    for (DataNode datanode : cluster.getDataNodes()) {
      datanodes.add(datanode.getDatanodeId());
      out.println(datanode.getDatanodeId().getXferAddr());
    }
  }

  private void flush(String name, String text) throws IOException {
    if (writer == null) {
      writer = new DistributedFileSystem();
      writer.initialize(FileSystem.getDefaultUri(conf), conf);
    }
    if (!openFiles.containsKey(name)) {
      openFiles.put(name, writer.create(new Path(name)));
    }
    openFiles.get(name).write(text.getBytes(StandardCharsets.UTF_8));
    openFiles.get(name).hflush();
  }

  private void makeEncryptionZone(String name) throws Exception {
    KeyProvider keys = cluster.getNamesystem().getProvider();
    if (keys.getKeys().isEmpty()) { // clients read the key store only once
      keys.createKey("key", KeyProvider.options(conf));
      keys.flush();
    }
    cluster.getFileSystem().createEncryptionZone(new Path(name), "key");
  }

  /** Hadoop's own setting for the lifetime counts in minutes. */
  private void replaceKeys(long lifetimeMillis) throws Exception {
    BlockTokenSecretManager keys = cluster.getNamesystem().getBlockManager().getBlockTokenSecretManager();
    keys.setTokenLifetime(lifetimeMillis);
    for (int i = 0; i < 2; i++) { // the first update keeps the key that it retires
      keys.clearAllKeysForTesting();
      keys.updateKeys(Long.MAX_VALUE);
    }
    for (DataNode datanode : cluster.getDataNodes()) {
      datanode.getBlockPoolTokenSecretManager().clearAllKeysForTesting();
      datanode.getBlockPoolTokenSecretManager().addKeys(cluster.getNamesystem().getBlockPoolId(), keys.exportKeys(), true);
    }
  }

  private void share(String key, String value) {
    conf.set(key, value);
    site.set(key, value);
  }

  /** Starts a KDC, and leaves the user's keytab and ticket cache beside its krb5.conf. */
  private void startKerberos(String user) throws Exception {
    File home = new File(dir, "kerberos");
    home.mkdirs();
    MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), home);
    kdc.start();
    File services = new File(home, "services.keytab");
    File keytab = new File(home, "user.keytab");
    kdc.createPrincipal(services, "hdfs/localhost", "HTTP/localhost");
    kdc.createPrincipal(keytab, user);
    java.nio.file.Files.copy(kdc.getKrb5conf().toPath(), new File(home, "krb5.conf").toPath());
    KrbClient client = new KrbClient(home);
    client.init();
    client.storeTicket(client.requestTgt(user + "@" + kdc.getRealm(), keytab), new File(home, "user.ccache"));

    String realm = "@" + kdc.getRealm();
    share("hadoop.security.authentication", "kerberos");
    share("dfs.data.transfer.protection", conf.get("dfs.data.transfer.protection", "authentication"));
    share("hadoop.rpc.protection", conf.get("hadoop.rpc.protection"));
    site.set("dfs.namenode.kerberos.principal", "hdfs/_HOST" + realm);
    for (String daemon : List.of("namenode", "datanode")) {
      conf.set("dfs." + daemon + ".kerberos.principal", "hdfs/localhost" + realm);
      conf.set("dfs." + daemon + ".keytab.file", services.getPath());
    }
    conf.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost" + realm);
    conf.set("dfs.block.access.token.enable", "true");
    conf.set("ignore.secure.ports.for.testing", "true"); // or datanodes insist on HTTPS
    UserGroupInformation.setConfiguration(conf);
  }

  private void runTool(Tool tool, String[] args, PrintStream out) throws Exception {
    PrintStream log = System.err;
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    Configuration own = new Configuration(conf);
    System.setOut(out);
    System.setErr(new PrintStream(complaints, true, StandardCharsets.UTF_8));
    try {
      FileSystem.closeAll(); // a cached client would ignore -D
      if (ToolRunner.run(own, tool, args) != 0) {
        throw new IOException(complaints.toString(StandardCharsets.UTF_8).strip());
      }
    } finally {
      System.setOut(log);
      System.setErr(log);
    }
  }
}
