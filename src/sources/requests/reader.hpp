#pragma once

#include "model/request_log.hpp"

namespace gcmeter::sources::requests {

/// Reads access logs, tables and JSON Lines, in memory that does not grow with them. It throws `InputError`, whose
/// message never quotes a file.
model::RequestLog read(const model::RequestFiles& files);

}  // namespace gcmeter::sources::requests
