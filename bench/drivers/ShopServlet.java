import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Each request fills a cart, which is kept for the next 2,000 requests. The parameter "work" is the rounds of arithmetic
 * that it does, in thousands, and "wait" the milliseconds for which it waits for a back end.
 */
public final class ShopServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final AtomicReferenceArray<Object> CARTS = new AtomicReferenceArray<>(2000);
    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static volatile Object page;

    private static int number(HttpServletRequest request, String name) {
        String text = request.getParameter(name);
        return text == null ? 0 : Integer.parseInt(text);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        LinkedList<int[]> cart = new LinkedList<>();
        for (int i = 0; i < 400; i++) {
            cart.add(new int[2]);
        }
        CARTS.set(Math.floorMod(REQUESTS.incrementAndGet(), CARTS.length()), cart);
        page = new byte[64 * 1024];
        long sum = 1;
        for (long round = 1000L * number(request, "work"); round > 0; round--) {
            sum = sum * 6364136223846793005L + (sum >>> 29);
        }
        try {
            Thread.sleep(number(request, "wait"));
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        response.setContentLength(1);
        response.getOutputStream().write((int) sum);
    }
}
