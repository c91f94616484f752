#include "server/http/client_name.h"

#include "storage/records/text.h"

namespace culprit {
namespace {

namespace ip = boost::asio::ip;

/// A socket that listens on both families gives IPv4 peers as ::ffff:a.b.c.d.
ip::address unmapped(const ip::address &address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    return ip::make_address_v4(ip::v4_mapped, address.to_v6());
  return address;
}

} // namespace

std::string client_name(const ip::address &peer, std::string_view forwarded_for) {
  ip::address client = unmapped(peer);
  if (client.is_loopback() && !forwarded_for.empty()) {
    boost::system::error_code error;
    const ip::address last = ip::make_address(
        std::string(trim(forwarded_for.substr(forwarded_for.rfind(',') + 1))), error);
    if (!error)
      client = unmapped(last);
  }
  if (client.is_v4())
    return client.to_string();
  ip::address_v6::bytes_type network = client.to_v6().to_bytes();
  std::fill(network.begin() + 8, network.end(), 0);
  return ip::address_v6(network).to_string();
}

} // namespace culprit
