#include "runs.h"

#include <hdf5.h>

#include <nlohmann/json.hpp>

#include "cli/child.h"
#include "neutral/io/hdf5.h"

namespace neutral::test {
namespace {

Strings command_line(const std::string& command, const std::string& deck, const Strings& changes) {
  Strings arguments{command, deck, "--json"};
  if (const char* device = std::getenv("NEUTRAL_TEST_DEVICE")) arguments.insert(arguments.end(), {"--device", device});
  for (const std::string& change : changes) arguments.insert(arguments.end(), {"--set", change});
  return arguments;
}

/// An open dataset.
class Opened {
 public:
  Opened(const std::string& file, const std::string& name)
      : file_(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)), data_(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)) {
    if (data_ < 0) throw std::runtime_error(file + " has no " + name);
  }
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;
  ~Opened() {
    H5Dclose(data_);
    H5Fclose(file_);
  }

  [[nodiscard]] std::size_t bytes() const { return H5Dget_storage_size(data_); }
  void read(void* into) const { H5Dread(data_, H5Dget_type(data_), H5S_ALL, H5S_ALL, H5P_DEFAULT, into); }

 private:
  hid_t file_;
  hid_t data_;
};

}  // namespace

Finished start(const std::string& package, Strings arguments) {
  arguments.insert(arguments.begin(), NEUTRAL_PROGRAMS "/neutral-" + package);
  const Outcome outcome = Child(std::move(arguments)).wait();
  return {outcome.status, outcome.out, outcome.err, {}};
}

Finished run(const std::string& package, const std::string& deck, const Strings& changes) {
  Finished finished = start(package, command_line("run", deck, changes));
  if (finished.status != 0 || !finished.err.empty()) throw std::runtime_error("the run failed: " + finished.err);
  const nlohmann::json leaves = nlohmann::json::parse(finished.out).flatten();
  for (const auto& leaf : leaves.items()) {
    if (leaf.value().is_number()) finished.numbers[leaf.key()] = leaf.value().get<double>();
  }
  return finished;
}

void expect_refusals(const std::string& package, const std::string& deck, const std::vector<Refusal>& refusals) {
  const auto files = [] { return std::distance(std::filesystem::directory_iterator("."), {}); };
  const auto before = files();
  for (const auto& [changes, message] : refusals) {
    for (const char* command : {"run", "check"}) {
      const Finished finished = start(package, command_line(command, deck, changes));
      EXPECT_EQ(finished.status, 2) << message;
      EXPECT_EQ(finished.out, "");
      EXPECT_TRUE(has(finished.err, message));
    }
  }
  EXPECT_EQ(files(), before);
}

std::vector<double> dataset(const std::string& file, const std::string& name) {
  const Opened data(file, name);
  std::vector<double> values(data.bytes() / sizeof(double));
  data.read(values.data());
  return values;
}

std::string text_dataset(const std::string& file, const std::string& name) {
  const Opened data(file, name);
  char* held = nullptr;
  data.read(static_cast<void*>(&held));
  std::string text = held;
  H5free_memory(held);
  return text;
}

void write_dataset(const std::string& file, const std::string& name, const std::vector<double>& values,
                   const std::vector<std::int64_t>& extents) {
  io::StagedFile staged(file, {}, {}, {});
  io::Hdf5Writer writer(staged, file);
  writer.write(name, values, extents, "1");
  writer.close();
  io::StagedFile::commit({&staged});
}

}  // namespace neutral::test
