// [[sources]].

#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

Box read_box(const Node& source, const Mesh& mesh) {
  source.exclude({"lower", "upper"}, {"point"});
  if (const auto point = source.find("point")) {
    const Vector position = read_position(*point, mesh);
    return {position, position};
  }
  if (!source.find("lower") && !source.find("upper")) source.fail("needs a point, or a box with lower and upper.");
  return {read_position(source.at("lower"), mesh), read_position(source.at("upper"), mesh)};
}

Spectrum read_spectrum(const Node& energy) {
  if (!energy.is_table()) return energy.number();
  energy.allow({"watt", "gaussian", "histogram"});
  if (energy.members().size() != 1) energy.fail("must have exactly one of watt, gaussian and histogram.");
  if (const auto watt = energy.find("watt")) {
    watt->allow({"a", "b"});
    return Watt{watt->at("a").number(), watt->at("b").number()};
  }
  if (const auto gaussian = energy.find("gaussian")) {
    gaussian->allow({"mean", "sigma"});
    return Gaussian{gaussian->at("mean").number(), gaussian->at("sigma").number()};
  }
  const Node histogram = energy.at("histogram");
  histogram.allow({"edges", "probabilities"});
  return Histogram{histogram.at("edges").numbers(), histogram.at("probabilities").numbers()};
}

Direction read_angles(const std::optional<Node>& direction) {
  if (!direction || direction->is("isotropic")) return Isotropic{};
  if (direction->is_list()) return Beam{read_direction(*direction)};
  if (!direction->is_table()) direction->must_be("\"isotropic\", a beam [u, v, w], or { cosine = [u, v, w] }");
  direction->allow({"cosine"});
  return Cosine{read_direction(direction->at("cosine"))};
}

std::variant<Pulse, Rate> read_emission(const Node& source) {
  source.exclude({"neutrons", "time"}, {"rate", "start", "stop"});
  if (source.find("rate") || source.find("start") || source.find("stop")) {
    return Rate{source.at("rate").number(), source.number_or("start", Rate{}.start),
                source.number_or("stop", Rate{}.stop)};
  }
  return Pulse{source.number_or("neutrons", Pulse{}.neutrons), source.number_or("time", Pulse{}.time)};
}

}  // namespace

std::vector<Source> read_sources(const Node& sources, const Mesh& mesh) {
  std::vector<Source> result;
  for (const Node& node : sources.items(limits::sources)) {
    node.lacks({"shape"}, "sources that are weighted cell by cell. Give a box or a point");
    node.allow({"lower", "upper", "point", "energy", "direction", "neutrons", "time", "rate", "start", "stop"});
    result.push_back({read_box(node, mesh), read_spectrum(node.at("energy")), read_angles(node.find("direction")),
                      read_emission(node)});
  }
  return result;
}

}  // namespace neutral::io
