// The only file that includes Boost.Beast, which is slow to compile.
#include "app/fleet/http_server.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <sys/resource.h>

#include <list>
#include <optional>

#include "core/parse.hpp"

namespace gcmeter::app {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Body = std::shared_ptr<const std::string>;

constexpr std::size_t largest_request = 8192;
/// To send a whole request, or to take a whole response.
constexpr std::chrono::seconds patience{10};

std::size_t most_connections() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 ? std::clamp<std::size_t>(limit.rlim_cur / 4, 2, 64) : 64;
}

Result<tcp::endpoint> endpoint_of(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  const auto port = core::to_integer<std::uint16_t>(address.substr(colon + 1));
  if (colon == std::string_view::npos || !port) return failure("--listen takes HOST:PORT, such as 127.0.0.1:9746");
  std::string host{address.substr(0, colon)};
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host == "localhost") host = "127.0.0.1";
  error_code error;
  const auto ip = asio::ip::make_address(host.empty() ? "0.0.0.0" : host, error);
  if (error) return failure("--listen takes an IP address or localhost, not \"{}\"", host);
  return tcp::endpoint{ip, *port};
}

/// With no host, that is every interface of both families, where the machine has both.
void listen(tcp::acceptor& acceptor, tcp::endpoint endpoint, bool everywhere) {
  error_code no_ipv6;
  if (everywhere && !acceptor.open(tcp::v6(), no_ipv6)) {
    endpoint.address(asio::ip::address_v6::any());
    acceptor.set_option(asio::ip::v6_only{false});
  } else {
    acceptor.open(endpoint.protocol());
  }
  acceptor.set_option(tcp::acceptor::reuse_address{true});
  acceptor.bind(endpoint);
  acceptor.listen();
}

struct Connection {
  explicit Connection(tcp::socket accepted) : socket{std::move(accepted)}, deadline{socket.get_executor()} {}

  tcp::socket socket;
  asio::steady_timer deadline;
  boost::beast::flat_buffer buffer{2 * largest_request};
  std::optional<http::request_parser<http::empty_body>> parser;
  http::response<http::span_body<const char>> response;
  Body body;
  bool head_only = false;
};
using Client = std::shared_ptr<Connection>;

class Server {
 public:
  Server(tcp::acceptor& acceptor, const std::function<std::string()>& metrics)
      : acceptor_{acceptor}, retry_{acceptor.get_executor()}, metrics_{metrics} {}

  void accept() {
    acceptor_.async_accept([this](const error_code& error, tcp::socket socket) {
      if (error) {
        retry_.expires_after(std::chrono::milliseconds{100});
        retry_.async_wait([this](const error_code&) { accept(); });
        return;
      }
      // The one that has waited longest makes room, so that idle clients cannot lock a scraper out.
      if (clients_.size() >= most_connections_) close(Client{clients_.front()});
      read(clients_.emplace_back(std::make_shared<Connection>(std::move(socket))));
      accept();
    });
  }

 private:
  void close(const Client& client) {
    error_code ignored;
    std::ignore = client->socket.close(ignored);
    client->deadline.cancel();
    clients_.remove(client);
  }

  void limit_time(const Client& client) {
    client->deadline.expires_after(patience);
    client->deadline.async_wait([this, client](const error_code& cancelled) {
      if (!cancelled) close(client);
    });
  }

  void read(const Client& client) {
    limit_time(client);
    auto& parser = client->parser.emplace();
    parser.header_limit(largest_request);
    http::async_read_header(client->socket, client->buffer, parser,
                            [this, client, &parser](const error_code& error, std::size_t) {
                              client->response = {};
                              client->response.keep_alive(!error && parser.is_done() && parser.keep_alive());
                              client->head_only = !error && parser.get().method() == http::verb::head;
                              route(client, error, parser.get());
                            });
  }

  void route(const Client& client, const error_code& error, const http::request<http::empty_body>& request) {
    const auto say = [&](http::status status, const char* text) {
      respond(client, status, std::make_shared<const std::string>(text));
    };
    const auto path = request.target().substr(0, request.target().find('?'));
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      say(http::status::request_header_fields_too_large, "The request is too large.\n");
    } else if (error == http::error::end_of_stream || !client->socket.is_open()) {
      close(client);
    } else if (error) {
      say(http::status::bad_request, "The request is not understood.\n");
    } else if (request.method() != http::verb::get && !client->head_only) {
      client->response.set(http::field::allow, "GET, HEAD");
      say(http::status::method_not_allowed, "Only GET and HEAD are served.\n");
    } else if (path == "/healthz") {
      say(http::status::ok, "ok\n");
    } else if (path != "/metrics") {
      say(http::status::not_found, "gcmeter serves /metrics and /healthz.\n");
    } else {
      scrapers_.push_back(client);
      if (scrapers_.size() == 1) asio::post(acceptor_.get_executor(), [this] { scrape(); });
    }
  }

  void scrape() {
    const Body body = std::make_shared<const std::string>(metrics_());
    for (const Client& client : std::exchange(scrapers_, {})) respond(client, http::status::ok, body);
  }

  void respond(const Client& client, http::status status, Body body) {
    limit_time(client);
    if (const auto place = std::ranges::find(clients_, client); place != clients_.end())
      clients_.splice(clients_.end(), clients_, place);
    client->body = std::move(body);
    auto& response = client->response;
    response.result(status);
    response.set(http::field::content_type, "text/plain; version=0.0.4; charset=utf-8");
    response.content_length(client->body->size());
    if (!client->head_only) response.body() = {client->body->data(), client->body->size()};
    http::async_write(client->socket, response, [this, client](const error_code& error, std::size_t) {
      client->body.reset();
      if (error || !client->response.keep_alive()) {
        close(client);
      } else {
        read(client);
      }
    });
  }

  tcp::acceptor& acceptor_;
  asio::steady_timer retry_;
  const std::function<std::string()>& metrics_;
  std::size_t most_connections_ = most_connections();
  std::list<Client> clients_;  ///< The one that was served longest ago is first.
  std::vector<Client> scrapers_;
};

}  // namespace

Result<void> serve_metrics(const std::string& address, const std::function<std::string()>& metrics,
                           const std::function<Instant()>& poll,
                           const std::function<void(const std::string&)>& on_listening) {
  const auto endpoint = endpoint_of(address);
  if (!endpoint) return tl::unexpected{endpoint.error()};
  asio::io_context context{1};
  asio::signal_set signals{context, SIGTERM, SIGINT};
  signals.async_wait([&context](const error_code&, int) { context.stop(); });
  tcp::acceptor acceptor{context};
  try {
    listen(acceptor, *endpoint, address.starts_with(':'));
  } catch (const boost::system::system_error& error) {
    return failure("cannot listen on {}: {}", address, error.code().message());
  }
  const tcp::endpoint bound = acceptor.local_endpoint();
  const std::string host = bound.address().to_string();
  on_listening(fmt::format("{}:{}", bound.address().is_v6() ? '[' + host + ']' : host, bound.port()));
  Server server{acceptor, metrics};
  server.accept();
  asio::steady_timer timer{context};
  const std::function<void(const error_code&)> on_time = [&](const error_code&) {
    timer.expires_at(poll());
    timer.async_wait(on_time);
  };
  on_time({});
  context.run();
  return {};
}

}  // namespace gcmeter::app
