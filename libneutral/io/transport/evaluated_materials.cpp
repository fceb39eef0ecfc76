#include "evaluated_materials.h"

#include <cstdlib>

namespace neutral::io {
namespace {

constexpr const char* library_variable = "OPENMC_CROSS_SECTIONS";

Composition::Amounts read_amounts(const std::optional<Node>& node) {
  Composition::Amounts amounts;
  for (const Node& member : node ? node->members() : std::vector<Node>())
    amounts.emplace_back(member.name(), member.number());
  return amounts;
}

Composition read_composition(const Node& node) {
  if (!node.find("nuclides") && !node.find("elements")) node.fail(R"(lacks the key "nuclides" or "elements".)");
  Composition composition{read_amounts(node.find("nuclides")), read_amounts(node.find("elements")),
                          read_amounts(node.find("enrichment"))};
  if (const auto fractions = node.find("fractions")) {
    composition.fractions = static_cast<Composition::Fractions>(fractions->choice({"atom", "mass"}));
  }
  composition.temperature = node.number_or("temperature", room_temperature);
  return composition;
}

}  // namespace

bool EvaluatedReader::is_used(const std::string& name) {
  if (used_) return used_->contains(name);
  used_.emplace();
  const auto regions = root_.find("regions");
  for (const Node& region : regions ? regions->items() : std::vector<Node>()) {
    if (const auto material = region.find("material")) used_->insert(material->text());
  }
  return used_->contains(name);
}

NuclearLibrary& EvaluatedReader::library(const Node& material) {
  if (library_) return *library_;
  const Node run = root_.at("run");
  if (!run.find("cross_sections")) {
    const char* const path = std::getenv(library_variable);
    if (path == nullptr || *path == '\0') {
      material.fail(
          "needs a library of evaluated data. Give its cross_sections.xml with --cross-sections, or in "
          "OPENMC_CROSS_SECTIONS; docs/nuclear-data.md says where to get one.");
    }
    // In the deck, it is recorded with the result.
    run.value().put("cross_sections", placed(path, option_origin(library_variable)));
  }
  deck_.run.cross_sections = deck_.files.add(run.at("cross_sections"));
  return library_.emplace(*deck_.run.cross_sections);
}

decltype(Material::makeup) EvaluatedReader::read(const Node& material) {
  const Composition composition = read_composition(material);
  if (!deck_.hosted && !is_used(material.name()) && !material.find("mixes")) return OneSpeed{};
  try {
    Evaluated evaluated = library(material).material(composition);
    while (files_noted_ < library_->files_read().size()) deck_.files.add(library_->files_read()[files_noted_++]);
    return evaluated;
  } catch (const InputError& error) {
    throw locate(deck_, InputError(material.key() + '.' + error.key(), error.reason()));
  }
}

}  // namespace neutral::io
