#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "neutral/io/origin.h"

namespace neutral::io {

/// A file that is written under another name, and takes its own only when it is complete. Otherwise it is removed:
/// if its process is killed, by the next one that stages a file in that folder.
class StagedFile {
 public:
  /// Throws BadInput, naming `origin` and `key`, if `target` cannot be written or is one of the `inputs`.
  StagedFile(const std::filesystem::path& target, const std::vector<std::filesystem::path>& inputs,
             const Origin& origin, std::string_view key);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Gives `opener` the name to write to. abandon_all() waits for it, so a file that was removed is not made again.
  void open_with(const std::function<void(const std::filesystem::path&)>& opener) const;
  void write(std::string_view text) const;

  /// Gives files their own names. abandon_all() cannot come between two of them.
  static void commit(std::initializer_list<StagedFile*> files);
  /// Removes the process's staged files, and blocks every later use of one: for a program that is about to end.
  static void abandon_all();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;  ///< holds the lock that shows the file to be in use
};

}  // namespace neutral::io
