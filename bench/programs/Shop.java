import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Tomcat on a free port of the loopback address, under a fixed load from its own clients. */
public final class Shop extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        for (int row = 0; row < 100; row++) {
            response.getWriter().printf("<li>%s %d</li>", request.getQueryString(), row);
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop());
        context.addServletMappingDecoded("/*", "shop");
        tomcat.start();
        String address = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?item=";
        IntStream.range(0, 20_000).parallel().forEach(item -> {
            try (InputStream page = new URL(address + item).openStream()) {
                page.readAllBytes();
            } catch (IOException error) {
                throw new IllegalStateException(error);
            }
        });
        tomcat.stop();
        tomcat.destroy();
    }
}
