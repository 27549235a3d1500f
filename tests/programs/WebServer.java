import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * A web server that keeps 20 MiB. It collects for a while before it listens. The path /fail answers with an error, and
 * /gc collects. When it is stopped in order, it adds a line to the file "stopped".
 *
 * <p>usage: WebServer PORT
 */
public class WebServer {
  static final List<byte[]> kept = new ArrayList<>();
  static volatile Object garbage;

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    for (int i = 0; i < 20 * 1024; i++) kept.add(new byte[1008]);
    for (int i = 0; i < 5; i++) System.gc();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        Files.write(Paths.get("stopped"), "in order\n".getBytes(), StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      } catch (IOException failure) {
        failure.printStackTrace();
      }
    }));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])), 64);
    server.createContext("/", exchange -> {
      String path = exchange.getRequestURI().getPath();
      if (path.equals("/gc")) System.gc();
      garbage = new byte[20000];
      exchange.sendResponseHeaders(path.equals("/fail") ? 503 : 200, -1);
      exchange.close();
    });
    server.start();
  }
}
