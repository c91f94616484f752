// atom.h - Atom feeds (RFC 4287). Every field is plain text, and no text can break the XML.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

struct FeedEntry {
  std::string id; ///< An IRI that stays the same as the entry changes.
  std::string title, text, link, author;
  Time updated = 0;
};

struct Feed {
  std::string id, title;
  std::string self; ///< Its own address.
  std::vector<FeedEntry> entries;
};

/// With the newest entry first.
std::string write_atom(Feed feed);

} // namespace culprit
