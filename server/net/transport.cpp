#include "server/net/transport.h"

#include "storage/records/text.h"

#include <curl/curl.h>

#include <memory>

namespace culprit {
namespace {

constexpr long connect_seconds = 10;
constexpr long stall_seconds = 60;
constexpr size_t largest_reply = size_t{256} << 20;

using HeaderList = std::unique_ptr<curl_slist, void (*)(curl_slist *)>;

HeaderList list_headers(const HttpRequest &request) {
  HeaderList list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const auto &[name, value] : request.headers) {
    if (value.find_first_of("\r\n") != std::string::npos)
      throw FetchError("the header " + name + " would hold a line break");
    if (!list || !curl_slist_append(list.get(), (name + ": " + value).c_str()))
      throw std::bad_alloc();
  }
  return list;
}

class Connection {
public:
  Connection(std::stop_token stop, std::chrono::duration<double> timeout) : stop_(std::move(stop)) {
    CURL *curl = curl_.get();
    if (!curl)
      throw std::runtime_error("cannot start libcurl");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "culprit/" CULPRIT_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stall_seconds);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count() * 1000));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop_);
  }

  HttpReply send(const HttpRequest &request) {
    if (stop_.stop_requested())
      throw FetchError("stopping");
    CURL *curl = curl_.get();
    const HeaderList headers = list_headers(request);
    HttpReply reply;
    curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
    set_method(request);
    if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
      throw FetchError(result == CURLE_WRITE_ERROR ? "the reply is larger than 256 MiB"
                                                   : curl_easy_strerror(result));
    read_head(reply);
    return reply;
  }

private:
  void set_method(const HttpRequest &request) {
    CURL *curl = curl_.get();
    const bool reads = request.method == "GET";
    // When a reused connection dies without a reply, libcurl silently sends the request again. The
    // first POST may have been carried out, so a POST gets a connection of its own.
    curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, request.method == "POST" ? 1L : 0L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, reads ? nullptr : request.method.c_str());
    if (reads) {
      curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
      return;
    }
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
  }

  void read_head(HttpReply &reply) {
    CURL *curl = curl_.get();
    long status = 0;
    const char *location = nullptr;
    curl_off_t wait = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
    reply.status = static_cast<int>(status);
    reply.redirect = location ? location : "";
    reply.retry_after = std::chrono::seconds(wait);
    for (curl_header *header = curl_easy_nextheader(curl, CURLH_HEADER, -1, nullptr); header;
         header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header))
      reply.headers[lowercase(header->name)] = header->value;
  }

  static size_t append(const char *data, size_t /*always_1*/, size_t size, void *target) {
    auto &body = *static_cast<std::string *>(target);
    if (body.size() + size > largest_reply)
      return 0;
    body.append(data, size);
    return size;
  }

  static int should_stop(void *stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<std::stop_token *>(stop)->stop_requested() ? 1 : 0;
  }

  std::stop_token stop_;
  std::unique_ptr<CURL, void (*)(CURL *)> curl_{curl_easy_init(), curl_easy_cleanup};
};

} // namespace

std::string HttpReply::header(const std::string &name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Transport make_transport(std::stop_token stop, std::chrono::duration<double> timeout) {
  return [connection = std::make_shared<Connection>(std::move(stop), timeout)](
             const HttpRequest &request) { return connection->send(request); };
}

} // namespace culprit
