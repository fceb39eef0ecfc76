#pragma once

// Checks of single values. Each throws InputError with the key, the value and the rule.

#include <cstdint>
#include <string>
#include <vector>

#include "neutral/error.h"
#include "neutral/problem.h"

namespace neutral::core {

void require_finite(const std::string& key, double value);
void require_not_negative(const std::string& key, double value);
void require_positive(const std::string& key, double value);
void require_count(const std::string& key, std::int64_t value, std::int64_t least, std::int64_t most);
/// Two or more finite numbers, each above the one before.
void require_rising(const std::string& key, const std::vector<double>& values);
/// No cell is so thin that rounding decides the length of a track in it.
void require_resolved(const std::string& key, const std::vector<double>& edges);
void require_table(const std::string& key, const Table& table);

}  // namespace neutral::core
