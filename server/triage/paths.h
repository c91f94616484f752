// paths.h - What a path says about a file.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

bool matches_any(const std::vector<std::string> &globs, const std::string &text);

std::string_view base_name(std::string_view path);
/// Empty for a path with no folder.
std::string_view folder_of(std::string_view path);
std::string_view without_extension(std::string_view path);
/// Whether any folder of the path has one of these names.
bool is_under(std::string_view path, std::initializer_list<std::string_view> folders);
/// A path from a log, with forward slashes and without "." and "..".
std::string normalize_path(std::string_view path);
/// Whether `end` is `path` or its last components.
bool ends_with_path(std::string_view path, std::string_view end);
/// Whether a normalized path from a log can be this file of the repository.
bool same_file(std::string_view log_path, std::string_view repository_path);

/// A lit test or one of its inputs, as opposed to code that gets compiled.
bool is_test_data(std::string_view path);
bool is_unit_test(std::string_view path);
/// Either of the two.
bool is_test(std::string_view path);
/// A file in a test folder that other tests depend on: lit's config, a header, a script, an input.
bool is_test_support(std::string_view path);
bool is_documentation(std::string_view path);
bool is_build_file(std::string_view path);
bool is_header(std::string_view path);
/// A source file that is compiled by itself, and that no other includes.
bool is_translation_unit(std::string_view path);

} // namespace culprit
