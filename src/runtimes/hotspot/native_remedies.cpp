#include "runtimes/hotspot/native_remedies.hpp"

#include "core/parse.hpp"
#include "runtimes/hotspot/sizing.hpp"

namespace gcmeter::runtimes::hotspot {
namespace {

/// Gives the use a limit of its own, at which the process fits its container with a full heap. False if none does.
bool give_own_limit(const Case& c, Use use, std::string_view option, std::int64_t least, Found& found) {
  const std::int64_t limit = bounded(c.run.settings.memory_limit);
  const auto beside = held_beside_the_heap(c);
  if (!beside || !c.run.settings.max_heap) return false;
  // The rest of the JVM goes on growing for a while, and the kernel needs room for the pages of its code.
  const std::int64_t headroom = std::max(limit / 10, 32 * mebibyte);
  const std::int64_t size = rounded_down(limit - headroom - heap_size(c) - *beside + uses_of(c)[use].value_or(0));
  const auto direct_limit = c.run.memory ? c.run.memory->direct_limit : std::nullopt;
  const auto own = use == Use::metaspace ? c.run.settings.max_metaspace : direct_limit;
  if (size < least || size >= own.value_or(INT64_MAX)) return false;
  found.facts.emplace_back("new_limit_bytes", size);
  found.options = {size_option(option, size)};
  return true;
}

/// The option became a supported one in these updates.
bool can_trim(const model::Run& run) {
  const std::string version = run.subject.version.value_or("");
  const std::size_t update_at = version.find(".0.");
  const std::string digits = update_at == std::string::npos ? "" : version.substr(update_at + 3);
  const int update = core::to_integer<int>(digits.substr(0, digits.find_first_not_of("0123456789"))).value_or(0);
  const auto release = jvm_of(run).release;
  return release >= 23 || (release == 21 && update >= 4) || (release == 17 && update >= 12);
}

}  // namespace

std::optional<std::int64_t> held_beside_the_heap(const Case& c) {
  const model::MemoryPoint uses = uses_of(c);
  if (!c.run.memory || !c.run.memory->is_split() || !uses.heap) return std::nullopt;
  std::int64_t beside = 0;
  for (const Use use : model::all_uses) beside += use == Use::heap || use == Use::files ? 0 : bounded(uses[use]);
  return beside;
}

void advise_on_use(const Case& c, Found& found) {
  const auto use = blamed_in(found);
  if (use == Use::direct_buffers) {
    found.remedy =
        "Use fewer or smaller direct buffers. Network libraries keep some for each connection or thread, and one that "
        "is "
        "no longer used stays until a collection finds it.";
    if (give_own_limit(c, *use, "-XX:MaxDirectMemorySize=", 16 * mebibyte, found)) {
      found.remedy +=
          " A limit of {new_limit_bytes} fits the container, and makes the JVM collect them in time. If more than that "
          "are in use, an allocation then throws OutOfMemoryError, but the process is not killed.";
    }
  } else if (use == Use::metaspace && give_own_limit(c, *use, "-XX:MaxMetaspaceSize=", 64 * mebibyte, found)) {
    found.remedy +=
        " A limit of {new_limit_bytes} fits the container, and makes the JVM unload classes in time. If more than that "
        "are in use, loading one then throws OutOfMemoryError, but the process is not killed.";
  } else if (use == Use::stacks) {
    found.remedy +=
        " A stack keeps every page that it has ever used. A smaller -Xss caps that, but a thread that needs more then "
        "throws StackOverflowError.";
  } else if (use == Use::malloc) {
    found.remedy =
        "Native code allocates this. Look first for a Deflater, an Inflater or a zip stream that is not closed: each "
        "Deflater holds 260 KiB, as for a compressed WebSocket. Netty, RocksDB and other libraries have limits of "
        "their "
        "own. -XX:NativeMemoryTracking=summary shows how much of it the JVM itself takes.";
  } else if (use == Use::malloc_free && can_trim(c.run)) {
    found.environment.clear();
    found.options = {"-XX:TrimNativeHeapInterval=5000"};
    found.remedy =
        "Have the JVM give it back every five seconds, which takes some milliseconds each time. `jcmd PID "
        "System.trim_native_heap` does so once, with no restart.";
  }
}

}  // namespace gcmeter::runtimes::hotspot
