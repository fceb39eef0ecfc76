// A checkpoint as one file. Each rank writes its piece at its own place in a file beside the old one, which takes the
// old one's name only when all of it is on the disk.

#include "checkpoint/file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "checkpoint/format.h"

namespace neutral {
namespace {

namespace fs = std::filesystem;
using core::checkpoint::File;

}  // namespace

void Solver::write_checkpoint(const std::string& file) const {
  const core::Ranks& ranks = state_->ranks;
  const auto on_all = [&](const auto& work) {
    ranks.together([&] {
      try {
        work();
      } catch (const std::system_error& error) {
        throw RunError(
            fmt::format("write_checkpoint: cannot write \"{}\": {}. An earlier file of that name is as it was.", file,
                        error.code().message()));
      }
    });
  };
  std::int64_t at = ranks.sum_before(core::checkpoint::piece_bytes(*state_));
  fs::path target;
  fs::path partial;  // always the same name, so that kills leave no more than one
  on_all([&] {
    target = fs::weakly_canonical(file);  // a link is written through, not replaced
    if (!target.has_filename() || (fs::exists(target) && !fs::is_regular_file(target))) {
      throw InputError("write_checkpoint", fmt::format("\"{}\" is a folder or a device. It must name a file.", file));
    }
    partial = target.native() + ".partial";
    if (ranks.rank() != 0) return;
    const File emptied(partial, O_WRONLY | O_CREAT | O_TRUNC);
  });
  try {
    on_all([&] {
      const File output(partial, O_WRONLY);
      core::checkpoint::save(*state_, [&](auto bytes) { output.write(bytes, at); });
      output.sync();
    });
    on_all([&] {
      if (ranks.rank() != 0) return;
      if (fs::exists(target)) fs::permissions(partial, fs::status(target).permissions());
      fs::rename(partial, target);
    });
  } catch (...) {
    if (ranks.rank() == 0) unlink(partial.c_str());
    throw;
  }
}

void Solver::read_checkpoint(const std::string& file) {
  std::shared_ptr<const std::byte> bytes;
  std::size_t size = 0;
  std::string quoted;
  state_->ranks.together([&] {
    quoted = '"' + file + '"';
    try {
      size = fs::file_size(file);
      if (size > 0) bytes = File(file, O_RDONLY).map(size);
    } catch (const std::system_error& error) {
      throw InputError("restart", fmt::format("cannot read {}: {}.", quoted, error.code().message()));
    }
  });
  core::checkpoint::load(*state_, {bytes.get(), size}, quoted);
}

}  // namespace neutral
