// limits.h - What the server spends on its clients. docs/api.md states these numbers.
#pragma once
#include <chrono>
#include <cstddef>

namespace culprit::limits {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

constexpr size_t kibibyte = 1024, mebibyte = kibibyte * kibibyte;

constexpr size_t connections = 1000;
constexpr size_t header_bytes = 16 * kibibyte;

constexpr seconds idle_time{30}, header_time{10}, turn_time{30}, linger_time{5};
/// A transfer may fall this far behind `least_rate`, and take `transfer_time` in all.
constexpr seconds upload_patience{10}, download_patience{20}, transfer_time{300};
constexpr size_t least_rate = 8 * kibibyte; ///< Each second.

/// Small and large bodies have separate budgets, so that large ones never crowd out small ones.
constexpr size_t small_body = mebibyte;
constexpr size_t small_writes = 16 * mebibyte, large_writes = 128 * mebibyte;
constexpr size_t small_public = 8 * mebibyte, large_public = 48 * mebibyte;
/// A public body or reply of up to this size is bounded by the number of connections alone.
constexpr size_t free_body = 16 * kibibyte;

constexpr int triage_burst = 500, triage_rate = 10; ///< Requests; and requests each second.

} // namespace culprit::limits
