#include "server/buildbot/http_client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <memory>

namespace culprit {
namespace {

constexpr long connect_seconds = 10;
constexpr long stall_seconds = 60;
constexpr long total_seconds = 300;
constexpr size_t largest_reply = size_t{256} << 20;

class Client {
public:
  explicit Client(std::stop_token stop) : stop_(std::move(stop)) {
    CURL *curl = curl_.get();
    if (!curl)
      throw std::runtime_error("cannot start libcurl");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "culprit/" CULPRIT_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stall_seconds);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, total_seconds);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop_);
  }

  std::string get(const std::string &url) {
    if (stop_.stop_requested())
      throw FetchError("stopping");
    CURL *curl = curl_.get();
    std::string body;
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
      throw FetchError(result == CURLE_WRITE_ERROR ? "the reply is larger than 256 MiB"
                                                   : curl_easy_strerror(result));
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    if (status == 200)
      return body;
    const char *location = nullptr;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    if (location)
      throw FetchError("it redirects elsewhere; give the address that it leads to");
    curl_off_t wait = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
    throw FetchError(fmt::format("it answered with HTTP status {}{}", status,
                                 status == 404 ? ", so it has no Buildbot API there" : ""),
                     std::chrono::seconds(wait));
  }

private:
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
  std::unique_ptr<curl_slist, void (*)(curl_slist *)> headers_{
      curl_slist_append(nullptr, "Accept: application/json"), curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL *)> curl_{curl_easy_init(), curl_easy_cleanup};
};

} // namespace

Fetch make_http_client(std::stop_token stop) {
  return [client = std::make_shared<Client>(std::move(stop))](const std::string &url) {
    return client->get(url);
  };
}

} // namespace culprit
