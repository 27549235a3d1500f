#pragma once

#include "model/polled.hpp"
#include "model/resident.hpp"

/// A reading of a JVM's memory, as the recorder's files keep it.
namespace gcmeter::sources::polled {

model::polled::Resident event_of(const model::Memory& memory, std::int64_t uptime);
model::Memory reading_in(const model::polled::Resident& event);

}  // namespace gcmeter::sources::polled
