import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Calls Hadoop's own programs, in the way that the first argument names. */
public final class Hadoop {
  public static void main(String[] args) {
    int status = 1;
    try {
      String[] rest = Arrays.copyOfRange(args, 1, args.length);
      status = switch (args[0]) {
        case "streaming" -> ToolRunner.run(new StreamJob(), rest);
        case "job" -> ToolRunner.run(new JobClient(), rest);
        case "many" -> many();
        case "yarn" -> yarn(new File(rest[0]));
        default -> throw new IllegalArgumentException(args[0]);
      };
    } catch (Throwable e) {
      e.printStackTrace();
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly); // containers
    Runtime.getRuntime().halt(status); // an orderly shutdown takes seconds
  }

  /**
   * Runs a streaming job for each line of URL-encoded words on standard input, and answers with a
   * line of its exit status and its counters.
   */
  private static int many() throws Exception {
    var replies = System.out;
    System.setOut(System.err);
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = Arrays.stream(line.split(" "))
          .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8)).toArray(String[]::new);
      replies.println(new Watched().reply(words));
    }
    return 0;
  }

  private static final class Watched extends StreamJob {
    String reply(String[] words) throws Exception {
      int status = 1; // as for any exception that leaves main
      try {
        status = ToolRunner.run(new Configuration(), this, words);
      } catch (Exception e) {
        e.printStackTrace();
      }
      StringBuilder reply = new StringBuilder().append(status);
      if (status == 0) {
        for (Counters.Group group : running_.getCounters()) {
          for (Counters.Counter counter : group) {
            reply.append(' ').append(URLEncoder.encode(group.getName() + "." + counter.getName(), StandardCharsets.UTF_8))
                .append(' ').append(counter.getValue());
          }
        }
      }
      return reply.toString();
    }
  }

  /** Runs YARN on three nodes until standard input closes, having written its clients' configuration. */
  private static int yarn(File site) throws Exception {
    MiniMRYarnCluster cluster = new MiniMRYarnCluster("yarn", 3);
    cluster.init(new Configuration());
    cluster.start();
    if (!cluster.waitForNodeManagersToConnect(60_000)) {
      throw new IllegalStateException("the node managers haven't all joined");
    }
    try (OutputStream xml = new FileOutputStream(site)) {
      cluster.getConfig().writeXml(xml);
    }
    System.out.println("ready");
    System.in.transferTo(OutputStream.nullOutputStream());
    return 0;
  }
}
