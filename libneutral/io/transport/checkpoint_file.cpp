#include "checkpoint_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

#include "checkpoint/file.h"
#include "checkpoint/hash.h"
#include "result_file.h"

namespace neutral::io {
namespace {

namespace fs = std::filesystem;
using core::checkpoint::File;

constexpr std::int64_t header_bytes = 512;
constexpr std::uint64_t version = 1;
constexpr std::array<char, 24> magic{"neutral run checkpoint\n"};

struct Header {
  std::array<char, 24> start;
  std::uint64_t format_version;
  std::int64_t record_end;
  std::uint64_t record_hash;
};

/// What a short file lacks is 0.
Header header_of(const fs::path& file) {
  Header header{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  return header;
}

/// It reads a little at a time, since the record may have many meshes.
std::uint64_t record_hash(const fs::path& file, std::int64_t end) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(header_bytes);
  std::vector<char> some(std::size_t{1} << 16U);
  core::Hash hash;
  for (std::int64_t at = header_bytes; at < end && stream; at += std::ssize(some)) {
    stream.read(some.data(), std::min(std::ssize(some), end - at));
    hash.add(std::as_bytes(std::span(some).first(stream.gcount())));
  }
  return hash.value();
}

/// Neither need exist yet.
bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code error;
  const auto place = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, error), error); };
  return fs::equivalent(one, other, error) || place(one) == place(other);
}

/// A file that the first rank stages, and all write to.
class SharedFile {
 public:
  SharedFile(const Deck& deck, const NamedFile& file) {
    const Ranks ranks = deck.ranks();
    const auto refusal = [&](std::string_view reason) {
      return BadInput(file.origin, "run.checkpoint",
                      fmt::format("cannot write \"{}\": {}.", file.path.string(), reason));
    };
    ranks.on_first([&] {
      staged_ = std::make_unique<StagedFile>(file.path, deck.files.paths(), file.origin, "run.checkpoint");
      staged_->open_with([this](const fs::path& path) { temporary_ = path; });
      const fs::path result = output_path(deck);
      if (!result.empty() && (is_same_file(file.path, result) || is_same_file(file.path, xdmf_path(result)))) {
        throw refusal("this run writes its result there. Choose another name");
      }
      if (fs::exists(file.path) && !fs::is_empty(file.path) && header_of(file.path).start != magic) {
        throw refusal("that file is not a checkpoint of this program's. Remove it, or choose another name");
      }
    });
    temporary_ = ranks.text_of_first(temporary_.string());
    ranks.together([&] {
      if (access(temporary_.c_str(), W_OK) != 0) throw refusal("its folder must be one that all ranks share");
    });
  }

  /// Only on the first rank.
  [[nodiscard]] StagedFile& staged() const { return *staged_; }
  [[nodiscard]] const fs::path& temporary() const { return temporary_; }

 private:
  std::unique_ptr<StagedFile> staged_;
  fs::path temporary_;
};

void require_sound_record(const NamedFile& file, const Header& header, std::size_t size) {
  if (header.start != magic)
    throw restart_refusal(
        file,
        "it is not a checkpoint of this program's. One that a host wrote through the library is for read_checkpoint.");
  if (header.format_version != version) {
    throw restart_refusal(file, fmt::format("it has format version {}, and this release reads version {}.",
                                            header.format_version, version));
  }
  if (header.record_end < header_bytes || std::cmp_greater_equal(header.record_end, size)) {
    throw restart_refusal(file, "it is damaged: it is cut short.");
  }
}

}  // namespace

void require_checkpoint_place(const Deck& deck, const NamedFile& file) {
  const SharedFile trial(deck, file);
  deck.ranks().on_first([&] {
    if (deck.run.restart || !fs::exists(file.path) || fs::is_empty(file.path)) return;
    throw BadInput(
        file.origin, "run.checkpoint",
        fmt::format("\"{}\" holds an earlier run, which this one would replace. Go on from it with --restart, "
                    "remove it, or choose another name.",
                    file.path.string()));
  });
}

void write_checkpoint(const Deck& deck, const NamedFile& file, const Solver& solver,
                      const std::function<void(Hdf5Writer&)>& write_record) {
  const Ranks ranks = deck.ranks();
  const SharedFile shared(deck, file);
  Header header{magic, version, 0, 0};
  ranks.on_first([&] {
    Hdf5Writer record(shared.staged(), file.path.string(), header_bytes);
    write_record(record);
    record.close();
    header.record_end = static_cast<std::int64_t>(fs::file_size(shared.temporary()));
    header.record_hash = record_hash(shared.temporary(), header.record_end);
  });
  const std::vector<std::byte> piece = solver.checkpoint();
  std::int64_t at = header.record_end + ranks.sum_before(header.record_end + std::ssize(piece));
  ranks.together([&] {
    try {
      const File output(shared.temporary(), O_WRONLY);
      if (std::int64_t start = 0; ranks.is_first()) output.write(std::as_bytes(std::span(&header, 1)), start);
      output.write(piece, at);
      output.sync();
    } catch (const std::system_error& error) {
      throw RunError(fmt::format("cannot write \"{}\": {}.", file.path.string(), error.code().message()));
    }
  });
  ranks.on_first([&] { StagedFile::commit({&shared.staged()}); });
}

void read_checkpoint(const Deck& deck, const NamedFile& file, Solver& solver) {
  std::shared_ptr<const std::byte> bytes;
  std::span<const std::byte> pieces;
  deck.ranks().together([&] {
    try {
      const std::size_t size = fs::file_size(file.path);
      const File input(file.path, O_RDONLY);
      const Header header = header_of(file.path);
      require_sound_record(file, header, size);
      if (deck.ranks().is_first() && record_hash(file.path, header.record_end) != header.record_hash) {
        throw restart_refusal(file, "it is damaged: its record of the steps fails its checksum.");
      }
      bytes = input.map(size);
      pieces = std::span(bytes.get(), size).subspan(header.record_end);
    } catch (const std::system_error& error) {
      throw restart_refusal(file, error.code().message() + '.');
    }
  });
  try {
    solver.restart(pieces);
  } catch (const InputError& error) {
    // What state the solver is left in is of no use to the program's user.
    throw restart_refusal(file, error.reason().substr(0, error.reason().find(" The solver is")));
  }
}

BadInput restart_refusal(const NamedFile& file, std::string_view reason) {
  return {file.origin, "run.restart", fmt::format("cannot go on from \"{}\": {}", file.path.string(), reason)};
}

}  // namespace neutral::io
