// cross_sections.xml, and the choice of a temperature.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "neutral/error.h"
#include "neutral/io/nuclear_library.h"
#include "neutral/io/origin.h"
#include "neutral/io/text.h"
#include "nuclide_file.h"

namespace neutral::io {
namespace {

constexpr double temperature_tolerance = 10.0;

}  // namespace

NuclearLibrary::NuclearLibrary(std::filesystem::path index) {
  if (std::error_code ignored; std::filesystem::is_directory(index, ignored)) index /= "cross_sections.xml";
  const std::string text = read_text(index, max_deck_bytes);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  const pugi::xml_node root = document.child("cross_sections");
  if (!parsed || root.empty()) {
    const std::string_view before = std::string_view(text).substr(0, static_cast<std::size_t>(parsed.offset));
    throw BadInput(file_origin(index).at(parsed ? 0 : 1 + std::count(before.begin(), before.end(), '\n')), {},
                   fmt::format("is not a library's cross_sections.xml: {}.",
                               parsed ? "it has no <cross_sections> element" : lower_case(parsed.description())));
  }
  const std::filesystem::path folder = index.parent_path() / trim(root.child_value("directory"));
  for (const pugi::xml_node library : root.children("library")) {
    if (std::string_view(library.attribute("type").value()) != "neutron") continue;
    for (const std::string_view name : split(library.attribute("materials").value(), " \t\r\n")) {
      entries_.try_emplace(std::string(name), Entry{folder / library.attribute("path").value()});
    }
  }
  files_read_.push_back(std::move(index));
}

std::shared_ptr<const Nuclide> NuclearLibrary::nuclide(const std::string& name, double temperature) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    std::vector<std::string_view> names;
    for (const auto& entry : entries_) names.emplace_back(entry.first);
    throw InputError("nuclides." + name, fmt::format(R"({} is not in the library "{}".{})", name,
                                                     files_read_.front().string(), suggestion(name, names)));
  }
  Entry& entry = found->second;
  if (entry.kelvins.empty()) {
    entry.kelvins = read_temperatures(entry.file, name);
    files_read_.push_back(entry.file);
  }
  const auto distance = [&](const auto& stored) { return std::abs(stored.second - temperature); };
  const auto nearest = std::ranges::min_element(entry.kelvins, {}, distance);
  if (!(distance(*nearest) <= temperature_tolerance)) {
    std::vector<double> kelvins;
    for (const auto& stored : entry.kelvins) kelvins.push_back(stored.second);
    std::ranges::sort(kelvins);
    throw InputError("temperature",
                     fmt::format("is {} K, but the library has {} only at {:.1f} K. It must be within {} K of one.",
                                 temperature, name, fmt::join(kelvins, ", "), temperature_tolerance));
  }
  std::shared_ptr<const Nuclide>& loaded = entry.loaded[nearest->first];
  if (!loaded) loaded = std::make_shared<const Nuclide>(read_nuclide(entry.file, name, nearest->first));
  return loaded;
}

}  // namespace neutral::io
