#pragma once

#include <functional>
#include <string_view>

#include "model/heap_contents.hpp"
#include "sources/input/inputs.hpp"

namespace gcmeter::sources::heap_dump {

/// It is told of each step, and may be empty.
using Progress = std::function<void(std::string_view)>;

/// Both throw `InputError`. A file that is packed, or comes through a pipe, is first copied to one that has no name.
model::HeapContents read_dump(const input::Input& file, const Progress& progress);
model::HeapContents contents_of(std::string_view bytes, const Progress& on_progress);

}  // namespace gcmeter::sources::heap_dump
