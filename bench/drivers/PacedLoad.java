import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/**
 * Sends 400 requests a second at random moments, whether or not earlier ones have been answered, and writes when each was
 * due and how long it took from then: {@code java PacedLoad tomcat|zookeeper PORT SECONDS plain|bursts|backend FILE}.
 * The moments are the same in every run. The first seconds warm the server up, and are not written.
 */
public final class PacedLoad {
    private static final int RATE = 400;
    private static final int WARM_UP_SECONDS = 6;
    private static final long SECOND = 1_000_000_000L;

    /** A heavy request needs much of the server's CPU, and a slow one waits for something behind the server. */
    private enum Kind { PLAIN, HEAVY, SLOW }

    private static final class Request {
        final long due;
        final Kind kind;
        long took;

        Request(long due, Kind kind) {
            this.due = due;
            this.kind = kind;
        }
    }

    private interface Server {
        void send(Request request) throws Exception;
    }

    private static long start;
    private static CountDownLatch unanswered;

    private static void answered(Request request) {
        request.took = System.nanoTime() - start - request.due;
        unanswered.countDown();
    }

    private static List<Request> schedule(int seconds, String shape) {
        Random random = new Random(1);
        List<Request> requests = new ArrayList<>();
        long nextBurst = SECOND;
        for (long due = 0; due < seconds * SECOND; due -= (long) (Math.log(random.nextDouble()) * SECOND / RATE)) {
            boolean isSlow = shape.equals("backend") && random.nextInt(33) == 0;
            requests.add(new Request(due, isSlow ? Kind.SLOW : Kind.PLAIN));
            if (shape.equals("bursts") && due >= nextBurst) {
                for (int i = 0; i < 60; i++) {
                    requests.add(new Request(due, Kind.HEAVY));
                }
                nextBurst += 13 * SECOND / 10;
            }
        }
        return requests;
    }

    private static void askTomcat(int port, BlockingQueue<Request> waiting) {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            socket.setTcpNoDelay(true);
            InputStream input = new BufferedInputStream(socket.getInputStream());
            while (true) {
                Request request = waiting.take();
                String query = request.kind == Kind.HEAVY ? "work=3000" : request.kind == Kind.SLOW ? "wait=120" : "work=50";
                socket.getOutputStream().write(("GET /shop/?" + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes());
                // The head ends in an empty line, and the body is one byte.
                for (int last = 0; last != 0x0d0a0d0a; ) {
                    int next = input.read();
                    if (next < 0) {
                        throw new IOException("the server closed the connection");
                    }
                    last = last << 8 | next;
                }
                input.read();
                answered(request);
            }
        } catch (IOException | InterruptedException failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private static Server tomcat(int port) {
        BlockingQueue<Request> waiting = new LinkedBlockingQueue<>();
        for (int i = 0; i < 100; i++) {
            new Thread(() -> askTomcat(port, waiting)).start();
        }
        return waiting::add;
    }

    /** A plain request rewrites a node of 32 KB, and a heavy one lists 5,000 children. */
    private static Server zookeeper(int port) throws Exception {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + port, 30_000, event -> { });
        byte[] data = new byte[32 * 1024];
        for (int parent = 0; parent < 30; parent++) {
            List<Op> creations = new ArrayList<>();
            for (int child = -1; child < 5000; child++) {
                String path = "/p" + parent + (child < 0 ? "" : "/c" + child);
                creations.add(Op.create(path, new byte[8], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT));
            }
            client.multi(creations);
        }
        int[] writes = {0};
        return request -> {
            if (request.kind == Kind.HEAVY) {
                client.getChildren("/p0", false, (code, path, context, children) -> answered(request), null);
            } else {
                client.setData("/p1/c" + writes[0]++ % 1500, data, -1, (code, path, context, stat) -> answered(request), null);
            }
        };
    }

    public static void main(String[] args) throws Exception {
        int port = Integer.parseInt(args[1]);
        Server server = args[0].equals("tomcat") ? tomcat(port) : zookeeper(port);
        List<Request> requests = schedule(WARM_UP_SECONDS + Integer.parseInt(args[2]), args[3]);
        unanswered = new CountDownLatch(requests.size());
        Instant began = Instant.now();
        start = System.nanoTime();
        for (Request request : requests) {
            for (long early; (early = start + request.due - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(early);
            }
            server.send(request);
        }
        unanswered.await();
        try (PrintWriter file = new PrintWriter(args[4])) {
            file.println("start,microseconds");
            for (Request request : requests) {
                if (request.due >= WARM_UP_SECONDS * SECOND) {
                    file.println(began.plusNanos(request.due) + "," + request.took / 1000);
                }
            }
        }
        System.exit(0);
    }
}
