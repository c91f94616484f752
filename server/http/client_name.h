// client_name.h - Who a request counts against.
#pragma once
#include <boost/asio/ip/address.hpp>

#include <string>
#include <string_view>

namespace culprit {

/// The peer's address. A peer on loopback may be a reverse proxy, so there the last address of
/// X-Forwarded-For counts: the proxy added that one, while a client can make up those before it.
/// An IPv6 address stands for its /64, which one machine can own.
std::string client_name(const boost::asio::ip::address &peer, std::string_view forwarded_for);

} // namespace culprit
