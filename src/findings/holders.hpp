#pragma once

#include <string>

#include "model/heap_contents.hpp"

/// The words for what keeps a heap's memory.
namespace gcmeter::findings {

/// "41,200"
std::string with_commas(std::int64_t number);
/// The last step of its path, as in "Shop.carts".
std::string field_of(const model::Holder& holder);
/// "`Shop.carts`, a HashMap of 41,200 Cart"
std::string holder_text(const model::Holder& holder);
/// Of what is reachable.
double share_of(const model::Holder& holder, const model::HeapContents& contents);
/// "78% of the heap is kept by ...", with no full stop. Empty if there is no holder.
std::string first_holder_text(const model::HeapContents& contents);

}  // namespace gcmeter::findings
