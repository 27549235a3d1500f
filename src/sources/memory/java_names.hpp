#pragma once

#include <string>

#include "sources/memory/metadata.hpp"

/// The names of methods and threads. They are all that is read of the application. These throw `Unreadable`.
namespace gcmeter::sources::memory {

/// "java.util.HashMap.resize", for an address in compiled code.
std::string method_at(const Memory& memory, const VmTables& vm, Address code);

/// The object may move as it is read, if the collector moves objects beside the application.
std::string name_of_thread(const Memory& memory, const VmTables& vm, ObjectLayout layout, Address java_thread);

}  // namespace gcmeter::sources::memory
