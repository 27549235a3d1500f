#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "sources/file.hpp"
#include "sources/proc/process.hpp"

/// Files as another process sees them. It may be in a container and hostile, so no link is followed and nothing but
/// a regular file is opened for reading.
namespace gcmeter::sources::proc {

File open_in_root(const Process& process, std::string_view absolute_path);

/// The same below a root that is open, which outlives its process.
File open_below(const File& root, std::string_view absolute_path);
/// A handle that only names the place, such as a folder.
File locate_below(const File& root, std::string_view absolute_path);

/// The regular files that it has open for writing, opened for reading, by their paths. Nothing without permission.
std::optional<std::map<std::string, std::shared_ptr<const File>>> files_written(const Process& process);

/// The file behind a mapping. Only root can open one that has been deleted.
File open_mapped(const Process& process, const Mapping& mapping);

/// Whether the process's /etc/passwd is readable and has no entry for the uid.
bool lacks_passwd_entry(const Process& process, unsigned uid);

}  // namespace gcmeter::sources::proc
