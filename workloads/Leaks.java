import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Leaks objects in one way, and prints "ready". For each line of its input it leaks as many again.
 *
 * <p>usage: Leaks KIND COUNT. The kind "endless" fills a map until the heap is full, and "slow" does so at COUNT entries
 * a second, beside much garbage.
 */
public class Leaks {
  static class Cart {
    final String secret = new String("tOpSeCrEt".toCharArray());
    final byte[] items = new byte[200];
  }

  static class Link {
    Link next;
    final Cart cart = new Cart();
  }

  static class Shop {
    final Map<Integer, Cart> carts = new ConcurrentHashMap<>();
    final List<Runnable> listeners = new ArrayList<>();
  }

  static class Slow {
    final Cart cart = new Cart();

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      while (true) LockSupport.park();
    }
  }

  /** Each loader defines it anew. */
  public static class Plugin {
    static final byte[] state = new byte[100_000];
  }

  static class PluginLoader extends ClassLoader {
    Object plugin() throws Exception {
      try (InputStream file = Leaks.class.getResourceAsStream("Leaks$Plugin.class")) {
        byte[] bytes = new byte[file.available()];
        new DataInputStream(file).readFully(bytes);
        return defineClass("Leaks$Plugin", bytes, 0, bytes.length).getConstructor().newInstance();
      }
    }
  }

  static final Map<String, Shop> shops = new HashMap<>();
  static final Set<Cart> seen = new HashSet<>();
  static final Map<Integer, Cart> sorted = new TreeMap<>();
  static final Map<Integer, Cart> recent = new LinkedHashMap<>();
  static final List<Cart> history = new LinkedList<>();
  static final Queue<Cart> backlog = new ConcurrentLinkedQueue<>();
  static final Queue<Cart> sharedFirst = new ArrayDeque<>();
  static final Map<Integer, Cart> sharedSecond = new HashMap<>();
  static final List<Object> plugins = new ArrayList<>();
  static final List<SoftReference<Cart>> soft = new ArrayList<>();
  static final ThreadLocal<List<Cart>> perThread = ThreadLocal.withInitial(ArrayList::new);
  static final StringBuilder journal = new StringBuilder();
  static Link head;
  static int next;
  static volatile Object garbage;

  public static void main(String[] arguments) throws Exception {
    shops.put("main", new Shop());
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    do {
      leak(arguments[0], Integer.parseInt(arguments[1]));
      System.out.println("ready");
    } while (input.readLine() != null);
  }

  static void leak(String kind, int count) throws Exception {
    if (kind.equals("threads")) {
      leakInThreads(count);
    } else if (kind.equals("slow")) {
      for (long end = System.nanoTime() + 6_000_000_000L; System.nanoTime() < end; Thread.sleep(10)) {
        for (int i = 0; i < count / 100; i++) leakOne("map");
        for (int i = 0; i < 2000; i++) garbage = new byte[1000];
        if (next / (count / 100) % 40 == 0) System.gc();
      }
    } else {
      for (int i = 0; i < count || kind.equals("endless"); i++) leakOne(kind);
    }
    if (!kind.equals("finalizers")) return;
    System.gc();
    Thread.sleep(1000);
  }

  static void leakOne(String kind) throws Exception {
    Cart cart = new Cart();
    switch (kind) {
      case "map":
      case "endless":
        shops.get("main").carts.put(next++, cart);
        break;
      case "listeners":
        shops.get("main").listeners.add(() -> garbage = cart);
        break;
      case "set":
        seen.add(cart);
        break;
      case "tree":
        sorted.put(next++, cart);
        break;
      case "ordered":
        recent.put(next++, cart);
        break;
      case "list":
        history.add(cart);
        break;
      case "queue":
        backlog.add(cart);
        break;
      case "shared":
        sharedFirst.add(cart);
        sharedSecond.put(next++, cart);
        break;
      case "chain":
        Link link = new Link();
        link.next = head;
        head = link;
        break;
      case "text":
        for (int i = 0; i < 30; i++) journal.append(cart.secret);
        break;
      case "loaders":
        if (next++ % 400 == 0) plugins.add(new PluginLoader().plugin());
        break;
      case "finalizers":
        garbage = new Slow();
        break;
      case "soft":
        soft.add(new SoftReference<>(cart));
        break;
      default:
        throw new IllegalArgumentException(kind);
    }
  }

  static void leakInThreads(int count) throws InterruptedException {
    int threads = 100;
    CountDownLatch done = new CountDownLatch(threads);
    for (int i = 0; i < threads; i++) {
      Thread thread = new Thread(() -> {
        for (int j = 0; j < count / threads; j++) perThread.get().add(new Cart());
        done.countDown();
        while (true) LockSupport.park();
      }, "worker-\u00e4\u4e16-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    done.await();
  }
}
