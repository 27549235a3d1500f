#include "sources/input/inputs.hpp"

#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/parse.hpp"
#include "model/common_notes.hpp"
#include "model/result.hpp"
#include "sources/input/archives.hpp"
#include "sources/input/spool.hpp"

namespace gcmeter::sources::input {
namespace {

/// Windows PowerShell saves redirected output as UTF-16.
Stream as_utf8(Stream stream) {
  const std::string_view head = stream.peek(3);
  if (head.starts_with("\xef\xbb\xbf")) stream.skip(3);
  if (!head.starts_with("\xff\xfe") && !head.starts_with("\xfe\xff")) return stream;

  iconv_t opened = ::iconv_open("UTF-8//IGNORE", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError{"it is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"};
  auto damage = stream.damage;
  Stream converted{[source = std::make_shared<Stream>(std::move(stream)),
                    converter = std::shared_ptr<void>{opened, ::iconv_close}](std::span<char> buffer) {
    char* out = buffer.data();
    for (std::size_t used = 1, room = buffer.size(); used > 0 && out == buffer.data(); source->skip(used)) {
      const std::string_view bytes = source->peek(4);
      char* in = const_cast<char*>(bytes.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
      std::size_t left = bytes.size();
      ::iconv(converter.get(), &in, &left, &out, &room);
      used = bytes.size() - left;
    }
    return static_cast<std::size_t>(out - buffer.data());
  }};
  converted.damage = std::move(damage);
  return converted;
}

/// Lets a pipe be read from its start again, by copying what passes. A copy that outgrows the disk is given up, which
/// matters only if the pipe has to be read again.
class PipeCopy {
 public:
  explicit PipeCopy(Stream pipe) : pipe_{std::move(pipe)} {}

  static Stream stream_of(std::shared_ptr<PipeCopy> copy) {
    return Stream{[copy = std::move(copy), offset = std::uint64_t{0}](std::span<char> buffer) mutable {
      const std::size_t got = copy->read(offset, buffer);
      offset += got;
      return got;
    }};
  }

 private:
  std::size_t read(std::uint64_t offset, std::span<char> buffer) {
    if (offset < passed_ && spool_) return spool_->read(offset, buffer);
    if (offset < passed_)
      throw InputError{"it has to be read twice, and there is no room for a copy. Give it as a file, or set TMPDIR"};
    const std::string_view bytes = pipe_.peek(1).substr(0, buffer.size());
    try {
      if (spool_ && !spool_->has_room_for(bytes.size())) spool_.reset();
      if (spool_) spool_->append(bytes);
    } catch (const InputError&) {
      spool_.reset();
    }
    passed_ += bytes.size();
    pipe_.skip(bytes.size());
    return bytes.copy(buffer.data(), bytes.size());
  }

  Stream pipe_;
  std::optional<Spool> spool_ = Spool{};
  std::uint64_t passed_ = 0;
};

/// Makes an input of each file, and of each member of an archive.
class Finder {
 public:
  explicit Finder(std::vector<model::Warning>& warnings) : warnings_{warnings} {}

  void add_path(const std::string& path) {
    std::function<Stream()> open = [path] {
      auto file = std::make_shared<const File>(path == "-" ? File{::dup(STDIN_FILENO)} : File::open(path));
      if (!*file) throw InputError{"{}", last_error()};
      // Such as /dev/zero. What is typed or pasted in a terminal is read like a pipe.
      const bool may_never_end = S_ISCHR(file->status().st_mode) && ::isatty(file->descriptor()) == 0;
      Stream stream = Stream::of_file(std::move(file));
      if (may_never_end && !stream.peek(1).empty()) throw InputError{"it is a device, and not a file or a pipe"};
      return stream;
    };
    struct stat info{};
    const bool found = path != "-" && ::stat(path.c_str(), &info) == 0;
    if (found && S_ISDIR(info.st_mode)) throw InputError{"it is a directory; name the files in it, as in {}/*", path};
    if (!found || !S_ISREG(info.st_mode))
      open = [copy = std::make_shared<PipeCopy>(open())] { return PipeCopy::stream_of(copy); };
    const bool is_plain = add(path == "-" ? "standard input" : path, open, 0);
    if (is_plain && found && S_ISREG(info.st_mode)) inputs.back().plain_path = path;
  }

  std::vector<Input> inputs;

 private:
  /// Returns whether it is neither packed nor an archive.
  bool add(const std::string& name, const std::function<Stream()>& open_raw, int depth) {
    if (++files_ > most_inputs) throw InputError{"more than {} files, the limit", most_inputs};
    Stream stream = decompressed(open_raw());
    if (is_archive(stream)) {
      if (depth == deepest_nesting) throw InputError{"archives nested more than {} deep, the limit", deepest_nesting};
      unpack(name, std::move(stream), depth + 1);
      return false;
    }
    inputs.push_back(
        {name, depth > 0, [open_raw] { return std::make_shared<Stream>(as_utf8(decompressed(open_raw()))); }});
    return !stream.packed;
  }

  void unpack(const std::string& name, Stream archive, int depth) {
    const auto damage = archive.damage;
    for_each_member(std::move(archive), [&](const std::string& member, Stream& content) {
      // macOS adds a file of attributes for each real one.
      if (core::base_name(member).starts_with("._")) return;
      const std::uint64_t offset = spool_->size();
      for (std::string_view bytes = content.take(); !bytes.empty(); bytes = content.take()) {
        if (spool_->size() + bytes.size() > most_unpacked_bytes)
          throw InputError{"unpacks to more than {} GiB, the limit", most_unpacked_bytes >> 30U};
        spool_->append(bytes);
      }
      const auto open = [spool = spool_, offset, size = spool_->size() - offset] {
        return Spool::stream_of(spool, offset, size);
      };
      add(name + '/' + member, open, depth);
    });
    warn_of_damage(name, *damage, warnings_);
  }

  std::vector<model::Warning>& warnings_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
  std::size_t files_ = 0;
};

}  // namespace

void naming_errors(const std::string& name, const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError{"{}: {}", name, error.what()};
  }
}

void warn_of_damage(const std::string& name, const std::optional<std::string>& damage,
                    std::vector<model::Warning>& warnings) {
  if (!damage) return;
  warnings.push_back(
      model::notes::file_damaged.worded("{file} is cut or damaged ({damage}). The figures cover what precedes that.",
                                        {{"file", std::string{core::base_name(name)}}, {"damage", *damage}}));
}

std::vector<Input> find_inputs(std::span<const std::string> paths, std::vector<model::Warning>& warnings) {
  Finder finder{warnings};
  for (const std::string& path : paths)
    naming_errors(path == "-" ? "standard input" : path, [&] { finder.add_path(path); });
  return std::move(finder.inputs);
}

}  // namespace gcmeter::sources::input
